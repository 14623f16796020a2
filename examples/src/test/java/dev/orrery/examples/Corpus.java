package dev.orrery.examples;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists reference files, which are kept outside the repository. */
public final class Corpus {
  private Corpus() {}

  /** The files of a folder, sorted. Without it the test is skipped, unless it is required. */
  public static List<Path> files(String name) throws IOException {
    Path folder = Path.of(System.getProperty("orrery.shared", ""), "corpus", name);
    assumeTrue(
        Files.isDirectory(folder) || Boolean.getBoolean("orrery.requireShared"),
        "no folder " + folder);
    try (Stream<Path> listing = Files.list(folder)) {
      return listing.sorted().toList();
    }
  }
}
