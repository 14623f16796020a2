package dev.orrery.examples.recordstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import dev.orrery.suites.conform.Conformance;
import dev.orrery.suites.conform.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecordStoreTest {
  private static final String BETWEEN_THE_WRITES =
      "the wall clock of server steps back by \\S+ in step 4, between put .*first.* and put"
          + " .*second";

  private static Conformance suite() {
    return Conformance.named("record-store");
  }

  private static Conformance real(Transport transport) {
    return suite().over(transport).with("timeout", "60s");
  }

  private static Result sweep(Conformance conformance) {
    Result result = conformance.clockSweep();
    assumeFalse(
        result.reason().contains("install libfaketime")
            && !Boolean.getBoolean("orrery.requireShared"),
        result.reason());
    return result;
  }

  @Test
  void theSoundFakePassesASweep() {
    Result result = suite().clockSweep();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_NONE,
      names = {"NONE", ".*_CLOCK"})
  void aFlawFailsItsStepFirst(Flaw flaw) {
    assertThat(suite().with("flaw", flaw.label()).run().property()).startsWith("step " + flaw.step);
  }

  @Test
  void aLeaseOnTheWallClockHasAMeasuredMargin() {
    Result result = suite().with("flaw", "lease-on-wall-clock").with("only", "5").clockSweep();
    assertThat(result.property()).startsWith("step 5");
    // The suite waits a tenth of the 2 s term beyond the lease's end.
    assertThat(result.figures().at("/smallest/nanos").asLong() / 1_000_000).isBetween(-210L, -200L);
  }

  @Tag("long")
  @Test
  void everyFlawIsCaughtAtItsStep() {
    Result result = suite().flaws();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.figure("caught")).isEqualTo(Flaw.values().length - 1);
  }

  @Test
  void aListSortedByTheWallClockBreaksOnAStepBack() {
    Conformance flawed = suite().with("flaw", "sort-by-wall-clock").with("only", "4");
    assertThat(flawed.run().verdict()).isEqualTo(Verdict.PASSED);
    Result result = flawed.clockSweep();
    assertThat(result.property()).startsWith("step 4");
    assertThat(result.reason()).containsPattern(BETWEEN_THE_WRITES);
    Subject subject = Subject.of("record-store", Catalog.find("record-store"));
    assertThat(Replay.strict(subject, result.trace()).hash()).isEqualTo(result.hash());
  }

  @ParameterizedTest
  @EnumSource(names = {"STDIO", "HTTP"})
  void aRealChildPassesAllButTheLeases(Transport transport) {
    Result result = real(transport).with("skip", "5").run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"STDIO, 5", "HTTP, 2", "TCP, 1"})
  void aRealChildPassesASweep(Transport transport, String step) {
    Result result = sweep(real(transport).with("lease", "4s").with("only", step));
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @Tag("long")
  @Test
  void aRealChildsListBreaksOnAStepBack() {
    Result result =
        sweep(real(Transport.STDIO).with("flaw", "sort-by-wall-clock").with("only", "4"));
    assertThat(result.property()).startsWith("step 4");
    assertThat(result.reason()).containsPattern(BETWEEN_THE_WRITES);
  }
}
