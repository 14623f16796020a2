package dev.orrery.formats;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files in one folder under {@code samples}, and how they are read.
 *
 * @param reader reads a folder like the sample's, and says briefly what it holds
 * @param meaning what the reader must say of the sample
 * @param seal mends the checksums of a changed folder, so that fuzzing gets past them
 * @param apart whether each file is an input by itself
 */
record Sample(
    String name,
    Function<Path, String> reader,
    String meaning,
    UnaryOperator<SortedMap<String, String>> seal,
    boolean apart) {
  static final Path ROOT = Path.of("samples");

  Sample(String name, Function<Path, String> reader, String meaning) {
    this(name, reader, meaning, files -> files);
  }

  Sample(
      String name,
      Function<Path, String> reader,
      String meaning,
      UnaryOperator<SortedMap<String, String>> seal) {
    this(name, reader, meaning, seal, false);
  }

  /** A sample of files that are read one by one. Its meaning has a line for each. */
  static Sample ofEachFile(String name, Function<Path, String> reader, String meaning) {
    return new Sample(
        name,
        folder -> {
          try (Stream<Path> files = Files.list(folder)) {
            return files
                .sorted()
                .map(file -> file.getFileName() + ": " + reader.apply(file) + "\n")
                .collect(Collectors.joining());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        meaning,
        files -> files,
        true);
  }

  /** What the fuzzer starts from. */
  List<SortedMap<String, String>> inputs() throws IOException {
    return apart
        ? files().entrySet().stream()
            .<SortedMap<String, String>>map(file -> new TreeMap<>(Map.ofEntries(file)))
            .toList()
        : List.of(files());
  }

  Path folder() {
    return ROOT.resolve(name);
  }

  /** Each file's content by its relative path, with one character for each byte. */
  SortedMap<String, String> files() throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder())) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(
            folder().relativize(file).toString(),
            Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return files;
  }

  /** Writes files into a folder, and reads that. */
  String read(Map<String, String> files, Path folder) throws IOException {
    if (apart) {
      for (String earlier : folder().toFile().list()) {
        Files.deleteIfExists(folder.resolve(earlier));
      }
    }
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue(), StandardCharsets.ISO_8859_1);
    }
    return reader.apply(folder);
  }

  @Override
  public String toString() {
    return name;
  }
}
