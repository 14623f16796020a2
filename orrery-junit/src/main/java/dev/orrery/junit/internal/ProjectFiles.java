package dev.orrery.junit.internal;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The real files that a test finds on its host's disk, under the paths that it knows them by. */
final class ProjectFiles {
  private static final Path RESOURCES = Path.of("src/test/resources");

  /** Each run pays for the copy, so a larger folder must be asked for. */
  private static final long MOST_BYTES = 4 << 20;

  /** Many tests read their resources by a path from the project's folder. */
  static final String USUAL = isSmallFolder(RESOURCES) ? RESOURCES.toString() : "";

  private ProjectFiles() {}

  /** The real file for each path of the host, given paths that are separated as on a class path. */
  static Map<String, Path> of(String paths) {
    Map<String, Path> files = new TreeMap<>();
    Stream.of(paths.split(File.pathSeparator, -1))
        .filter(path -> !path.isBlank())
        .forEach(
            path -> files.put(Path.of("/").resolve(path).normalize().toString(), Path.of(path)));
    return files;
  }

  private static boolean isSmallFolder(Path folder) {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.mapToLong(file -> file.toFile().length()).sum() <= MOST_BYTES;
    } catch (IOException | UncheckedIOException e) {
      return false;
    }
  }
}
