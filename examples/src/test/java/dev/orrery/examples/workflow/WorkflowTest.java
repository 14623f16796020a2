package dev.orrery.examples.workflow;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.suites.evaluate.Evaluation;
import dev.orrery.suites.internal.process.Command;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkflowTest {
  private static final String BUGS =
      """
      resend,               no effect twice
      effect-before-intent, a durable intent before each effect
      rerun-step,           no checkpointed step runs again
      fake-halt,            the expected steps complete
      halt-exit-zero,       the expected steps complete
      halt-after-duplicate, no effect twice
      """;

  private static Evaluation real() {
    assumeTrue(
        Command.of("python3").program().isPresent() || Boolean.getBoolean("orrery.requireShared"),
        "python3 is not installed");
    return Evaluation.named("workflow")
        .command(List.of("python3", "workflow.py"))
        .timeout(ofSeconds(90));
  }

  private static void assertViolates(Result result, String property) {
    assertThat(result.property()).as(result.text()).isEqualTo(property);
    assertThat(result.figures().path("cause").asText()).isEqualTo("workflow_fault");
  }

  @Test
  void theEnginePassesAtEveryCrashPoint() {
    Result result = Evaluation.named("workflow").run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    List<JsonNode> results = result.figures().path("results").valueStream().toList();
    assertThat(
            results.stream().map(one -> one.path("shape") + " " + one.path("expected")).distinct())
        .hasSize(3 * 4);
    assertThat(results)
        .filteredOn(one -> one.path("expected").asText().equals("crash-recovered"))
        .hasSize(4)
        .allMatch(one -> one.path("recovered").asLong() > 0 && one.path("halted").asLong() > 0);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock = BUGS + "unsynced-checkpoint, a checkpoint is synced before it is relied on")
  void eachBugIsTheWorkflowsFaultAndReplays(String bug, String property) {
    for (String scenario : List.of("pipeline-recovers", "fan-out-recovers", "manager-recovers")) {
      Result result =
          Evaluation.named("workflow").with("bug", bug).with("scenario", scenario).run();
      assertViolates(result, property);
      Subject subject =
          new Subject("workflow", Catalog.find("workflow"), result.trace().header().parameters());
      assertThat(Replay.strict(subject, result.trace()).property()).isEqualTo(property);
    }
  }

  @Test
  void awkwardNamesAreCountedLikeAnyOther() {
    Result result =
        Evaluation.named("workflow")
            .with("bug", "halt-exit-zero")
            .with("scenario", "awkward-names")
            .run();
    assertThat(result.reason()).contains("'__proto__', '../x', 'оплата' did not complete");
    assertViolates(
        Evaluation.named("workflow").with("bug", "resend").with("scenario", "awkward-names").run(),
        "no effect twice");
  }

  @Test
  void aJustifiedHaltFailsWhereCompletionIsExpected() {
    Result result =
        Evaluation.named("workflow")
            .with("extra", "justified-halt")
            .with("scenario", "justified-halt")
            .run();
    assertViolates(result, "the expected steps complete");
    assertThat(result.reason()).endsWith("since the scenario expects completion");
  }

  @Test
  void aRandomSearchCanPlayAScenarioToo() {
    Subject subject = Subject.of("workflow", new WorkflowCorpus());
    assertThat(Simulation.of(subject).seed(1).runs(300).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Simulation.of(subject.with("bug", "resend")).seed(1).runs(300).run().property())
        .isEqualTo("no effect twice");
  }

  @Test
  void theRealExampleRecoversHaltsAndIsCaught() {
    Result result =
        real()
            .with("scenario", "pipeline-recovers")
            .killAt("effect:price")
            .killAt("effect:charge")
            .killAt("checkpoint:reserve")
            .run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(List.of(result.figure("recovered"), result.figure("halted")))
        .containsExactly(2L, 1L);
    assertThat(real().with("scenario", "fan-out-completes").run().verdict())
        .isEqualTo(Verdict.PASSED);
    assertViolates(
        real().with("bug", "resend").with("scenario", "awkward-names").killAt("effect:../x").run(),
        "no effect twice");
  }

  @Tag("long")
  @Test
  void theRealExampleAlwaysPasses() {
    for (int run = 0; run < 20; run++) {
      Result result = real().workers(8).run();
      assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource(textBlock = BUGS)
  void eachBugThatAKillCanShowIsCaughtInTheRealExample(String bug, String property) {
    assertViolates(real().with("bug", bug).run(), property);
  }

  @ParameterizedTest
  @CsvSource({
    "early-checkpoint, pipeline-completes, had a checkpoint before it was answered",
    "overrun, manager-runs-out, began after the time allowance had run out"
  })
  void mistakesOfTimingNeedNoCrash(String bug, String scenario, String reason) {
    Result result = Evaluation.named("workflow").with("bug", bug).with("scenario", scenario).run();
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.reason()).contains(reason);
  }
}
