package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The commands {@code evaluate}, {@code check bundle}, {@code compare} and {@code conform}, and the
 * sweeps.
 */
class SuiteCommandsTest {
  @TempDir Path folder;

  private final StringWriter out = new StringWriter();

  private int orrery(String line) {
    out.getBuffer().setLength(0);
    String[] words =
        Stream.of(line.split(" "))
            .map(word -> word.replace("@", folder + "/"))
            .toArray(String[]::new);
    return Main.run(new PrintWriter(out), new PrintWriter(out), words);
  }

  @Test
  void aBundleIsCheckedComparedAndReplayed() throws IOException {
    String evaluate = "evaluate workflow --set scenario=pipeline-recovers --no-second-crash --json";
    assertThat(orrery(evaluate + " --out @good")).isZero();
    assertThat(out.toString()).hasLineCount(1).contains("\"cause\":\"ok\"");
    assertThat(orrery(evaluate + " --out @bad --set bug=resend")).isEqualTo(1);
    assertThat(orrery("replay @bad/trace.jsonl --out @replayed")).isEqualTo(1);
    assertThat(orrery("check bundle @good @bad")).isZero();
    assertThat(orrery("compare @bad @good")).isEqualTo(1);
    assertThat(orrery("compare @good @good")).isEqualTo(3);

    Files.delete(folder.resolve("good/results.jsonl"));
    assertThat(orrery("check bundle @good")).isEqualTo(1);
    assertThat(orrery("compare @good @bad")).isEqualTo(2);
    assertThat(orrery("check bundle @replayed")).isEqualTo(2);
  }

  @Test
  void conformWritesJUnitXml() {
    assertThat(orrery("conform record-store --set flaw=oldest-first --out @c")).isEqualTo(1);
    assertThat(out.toString()).containsPattern("6 of 7 steps passed, \\d+ checks; failed: 4");
    assertThat(folder.resolve("c/TEST-record-store.xml"))
        .content()
        .contains("tests=\"7\" failures=\"1\"")
        .containsPattern("<testsuite [^>]* time=\"\\d+\\.\\d{3}\">")
        .containsPattern("<failure [^>]* type=\"failed\">")
        .doesNotContainPattern("<testcase (?![^>]* time=\"\\d+\\.\\d{3}\")");
    assertThat(orrery("conform record-store --out @c")).isZero();
    assertThat(folder.resolve("c/TEST-record-store.xml")).content().contains("failures=\"0\"");
  }

  @Test
  void theUsersOwnXmlAndPageAreKept() throws IOException {
    Path xml = Files.writeString(folder.resolve("TEST-record-store.xml"), "<testsuite/>");
    Path page = Files.writeString(folder.resolve("site.html"), "mine");
    orrery("conform record-store --out @");
    orrery("evaluate workflow --set scenario=pipeline-halts --set bug=resend --out @site");
    assertThat(xml).hasContent("<testsuite/>");
    assertThat(page).hasContent("mine");
    assertThat(folder.toFile().list()).contains("TEST-record-store-2.xml", "site-2.html");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "evaluate workflow --timeout 1s",
        "evaluate workflow --no-second-crash -- true",
        "conform record-store --workers 2",
        "conform record-store --clock-sweep --drift",
        "conform record-store --clock-sweep --one-step-per-run",
        "conform record-store --flaws --set only=1 --tolerate 1s"
      })
  void anOptionThatWouldDoNothingIsRefused(String command) {
    assertThat(orrery(command)).isEqualTo(2);
    assertThat(out.toString()).startsWith("orrery: ").hasLineCount(1);
  }

  @Test
  void simulateSweeps() {
    assertThat(orrery("simulate wal --crash-sweep --seed 1 --set bug=missing-sync --out @w"))
        .isEqualTo(1);
    assertThat(orrery("simulate lease --clock-sweep --seed 1 --clock-node server --out @l"))
        .isEqualTo(1);
    assertThat(out.toString()).contains("the wall clock of server steps forward");
    assertThat(orrery("simulate wal --crash-sweep --runs 5")).isEqualTo(2);
  }
}
