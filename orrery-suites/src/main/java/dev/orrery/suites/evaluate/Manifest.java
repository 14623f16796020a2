package dev.orrery.suites.evaluate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.util.input.Sha256;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The SHA-256 of every file under a directory, by path. Its text is what {@code sha256sum} writes.
 */
record Manifest(SortedMap<String, String> digests) {
  static final String FILE = "MANIFEST.sha256";

  private static final int MOST_FILES = 200_000;
  private static final int MOST_BYTES = 64 << 20;
  private static final Pattern LINE = Pattern.compile("([0-9a-f]{64})  (.+)");

  /** Of the files as they are now. A link or a device has a digest that matches no file's. */
  static Manifest of(Path directory) throws IOException {
    SortedMap<String, String> digests = new TreeMap<>();
    for (String name : files(directory)) {
      Path file = directory.resolve(name);
      digests.put(
          name,
          Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
              ? Sha256.of(file)
              : "not a plain file");
    }
    return new Manifest(digests);
  }

  /** The paths of all but the directories and the manifest itself. */
  static List<String> files(Path directory) throws IOException {
    Path root = directory.toRealPath();
    try (Stream<Path> all = Files.walk(root)) {
      List<String> files =
          all.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS))
              .map(
                  file ->
                      root.relativize(file)
                          .toString()
                          .replace(root.getFileSystem().getSeparator(), "/"))
              .filter(name -> !name.equals(FILE))
              .limit(MOST_FILES + 1)
              .toList();
      if (files.size() > MOST_FILES) {
        throw new IOException("it holds more than " + Text.count(MOST_FILES, "file"));
      }
      return files;
    } catch (UncheckedIOException e) {
      throw new IOException(e.getCause());
    }
  }

  /** The manifest's text as it is stored, with one character for each byte. */
  static String storedText(Path directory) throws IOException {
    try (InputStream in = Files.newInputStream(directory.resolve(FILE))) {
      return new String(in.readNBytes(MOST_BYTES), ISO_8859_1);
    }
  }

  /** Takes the lines that are well-formed. */
  static Manifest parse(String text) {
    SortedMap<String, String> digests = new TreeMap<>();
    text.lines()
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .forEach(line -> digests.put(line.group(2), line.group(1)));
    return new Manifest(digests);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    digests.forEach((name, digest) -> text.append(digest).append("  ").append(name).append('\n'));
    return text.toString();
  }

  /** Names the whole bundle. */
  String hash() {
    return Sha256.of(text().getBytes(UTF_8));
  }

  /** How these files differ from what a stored manifest says, a line for each difference. */
  List<String> differencesFrom(String storedText) {
    Manifest stored = parse(storedText);
    List<String> differences = new ArrayList<>();
    if (!stored.text().equals(storedText)) {
      differences.add(FILE + " is not as it was written");
    }
    stored.digests.forEach(
        (name, digest) -> {
          if (!digest.equals(digests.get(name))) {
            differences.add(
                name
                    + (digests.containsKey(name)
                        ? " does not have the digest in the manifest"
                        : " is missing"));
          }
        });
    digests.keySet().stream()
        .filter(name -> !stored.digests.containsKey(name))
        .forEach(name -> differences.add(name + " is not in the manifest"));
    return differences;
  }
}
