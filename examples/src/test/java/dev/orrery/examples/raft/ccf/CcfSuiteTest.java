package dev.orrery.examples.raft.ccf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.ScenarioRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs CCF's own scenario files, which are kept outside the repository. */
class CcfSuiteTest {
  private static final Pattern FALSIFIABLE =
      Pattern.compile("(assert_commit_idx|assert_detail),[^#]*[^#\\s]");

  private static List<Path> files() throws IOException {
    Path folder = Path.of(System.getProperty("orrery.shared", ""), "corpus/ccf/scenarios");
    assumeTrue(
        Files.isDirectory(folder) || Boolean.getBoolean("orrery.requireShared"),
        "no folder " + folder);
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> files = listing.sorted().toList();
      assertThat(files).hasSizeGreaterThanOrEqualTo(30);
      return files;
    }
  }

  private static Subject script(Path file) {
    return Subject.of("ccf-script", new CcfScript()).with("file", file.toString());
  }

  @TestFactory
  Stream<DynamicTest> passes() throws IOException {
    return DynamicTest.stream(
        files().stream(),
        file -> file.getFileName().toString(),
        file -> {
          Result result = ScenarioRun.run(script(file));
          assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
        });
  }

  @TestFactory
  Stream<DynamicTest> failsAtItsLastAssertionOnceThatIsFalsified(@TempDir Path folder)
      throws IOException {
    return DynamicTest.stream(
        files().stream(),
        file -> file.getFileName().toString(),
        file -> {
          List<String> lines = new ArrayList<>(Files.readAllLines(file));
          int last = lines.size() - 1;
          while (!FALSIFIABLE.matcher(lines.get(last)).lookingAt()) {
            last--;
          }
          lines.set(
              last,
              FALSIFIABLE.matcher(lines.get(last)).replaceFirst(match -> match.group() + "1"));
          Path falsified = Files.write(folder.resolve(file.getFileName()), lines);

          Result result = ScenarioRun.run(script(falsified));
          assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
          assertThat(result.text()).contains(falsified + ":" + (last + 1) + ": the ");
        });
  }

  @Test
  void noticesAWrongCommitRule() throws IOException {
    Path file = files().getFirst().resolveSibling("candidate_viability");
    assertThat(ScenarioRun.run(script(file).with("bug", "old-term-commit")).verdict())
        .isEqualTo(Verdict.VIOLATED);
  }
}
