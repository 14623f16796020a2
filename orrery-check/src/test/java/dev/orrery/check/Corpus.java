package dev.orrery.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the reference files, which are kept outside the repository. */
public final class Corpus {
  private Corpus() {}

  /** A folder of them. Without it the test is skipped, or fails if they are required. */
  public static Path folder(String name) {
    Path folder = Path.of(System.getProperty("orrery.shared", "../../shared"), "corpus", name);
    if (Boolean.getBoolean("orrery.requireShared")) {
      assertThat(folder).isDirectory();
    }
    assumeTrue(Files.isDirectory(folder), "no reference files at " + folder);
    return folder;
  }
}
