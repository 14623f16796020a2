package dev.orrery.internal.campaign;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.util.values.Mix;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A hash of the code that a campaign runs, so that runs of different code are never added up. It
 * covers the classes and resources of the class path, and the files that hosts are given. When they
 * were built, and whether they lie in jars or folders, makes no difference.
 */
final class CodeFingerprint {
  /**
   * What a build tool adds to a jar, and what a campaign writes if its folder is on the class path.
   */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "META-INF/(MANIFEST\\.MF|maven/.*)|(.*/)?(orrery-out/.*|\\.git/.*|\\.orrery-.*)");

  private static final Pattern OUTPUT = Pattern.compile(".*\\.(campaign|jsonl|html)");

  /** The checksum of the first file of each name, which hides those behind it. */
  private final Map<String, Long> checksums = new HashMap<>();

  private CodeFingerprint() {}

  static String of(Subject subject) {
    long hash = of(ChildJvm.classPath().stream().map(Path::of).toList());
    Set<List<Path>> ownInputs = new LinkedHashSet<>();
    for (NodeState node : Launch.declarations(subject).nodes) {
      ownInputs.add(node.participant().inputs());
    }
    ownInputs.remove(List.<Path>of());
    for (List<Path> inputs : ownInputs) {
      hash = Mix.of(hash, of(inputs));
    }
    return Mix.hex(hash);
  }

  private static long of(List<Path> places) {
    CodeFingerprint fingerprint = new CodeFingerprint();
    places.forEach(fingerprint::add);
    return fingerprint.checksums.entrySet().stream()
        .mapToLong(file -> Mix.of(file.getValue(), file.getKey()))
        .sum();
  }

  private void add(Path place) {
    try {
      if (Files.isDirectory(place)) {
        addFolder(place);
      } else if (Files.exists(place) && place.toString().matches("(?i).*\\.(jar|zip)")) {
        addJar(place);
      } else if (Files.exists(place)) {
        add(String.valueOf(place.getFileName()), checksum(place));
      }
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException(place + " is on the class path, and cannot be read: " + e, e);
    }
  }

  private void add(String name, long checksum) {
    if (name.startsWith("META-INF/services/")) {
      checksums.merge(name, checksum, Long::sum);
    } else if (!LEFT_OUT.matcher(name).matches()) {
      checksums.putIfAbsent(name, checksum);
    }
  }

  private void addJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      zip.stream()
          .filter(entry -> !entry.isDirectory())
          .forEach(entry -> add(entry.getName(), entry.getCrc()));
    }
  }

  private void addFolder(Path folder) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      files = all.filter(Files::isRegularFile).toList();
    }
    Set<@Nullable Path> outputFolders = new HashSet<>();
    files.stream()
        .filter(file -> file.toString().endsWith(CampaignFile.ENDING))
        .forEach(file -> outputFolders.add(file.getParent()));
    for (Path file : files) {
      if (!outputFolders.contains(file.getParent()) || !OUTPUT.matcher(file.toString()).matches()) {
        add(folder.relativize(file).toString().replace(File.separatorChar, '/'), checksum(file));
      }
    }
  }

  private static long checksum(Path file) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }
}
