package dev.orrery.suites.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that never run the engine, or whose death does not crash it. */
@EnabledOnOs(OS.LINUX)
class UntestedWorkflowTest {
  private static final WorkflowScenario TWO =
      WorkflowScenario.pipeline("two", WorkflowStep.effect("a"), WorkflowStep.effect("b"));

  /** Takes its directory and a bug: it can send an effect again, or take it for done. */
  private static final String ENGINE =
      """
      cd "$1"
      for step in a b; do
        [ -s checkpoints/$step ] && continue
        if [ -s intents/$step ]; then
          case $2 in
            resend) ;;
            presume) echo $step > checkpoints/$step; continue ;;
            *) exit 1 ;;
          esac
        fi
        echo $step > intents/$step
        : > requests/$step.$$
        while [ -e requests/$step.$$ ]; do sleep 0.01; done
        echo $step > checkpoints/$step
      done
      """;

  private static final String AWAIT_STATUS =
      "until [ -s \"$ORRERY_DIR/status\" ]; do sleep 0.01; done; exit $(cat"
          + " \"$ORRERY_DIR/status\")";

  @TempDir Path folder;

  private Path engine;

  @BeforeEach
  void writeEngine() throws IOException {
    engine = Files.writeString(folder.resolve("engine.sh"), ENGINE);
  }

  private Evaluation evaluation(WorkflowScenario scenario, String script) {
    return Evaluation.of(corpus -> corpus.add(scenario))
        .command(List.of("sh", "-c", script, engine.toString(), folder.toString()));
  }

  private static void assertUntested(Result result, String reason) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.figures().path("cause").asText()).isEqualTo("untested");
    assertThat(result.reason()).contains(reason);
  }

  @Test
  void aCommandThatOnlyFailsIsNoHalt() {
    WorkflowScenario halts = TWO.expectingHaltAt("a");
    Path bundle = folder.resolve("bundle");
    Result result = evaluation(halts, "echo no such module >&2; exit 1").bundle(bundle).run();
    assertUntested(result, "never ran");
    assertThat(result.text()).contains("no such module");
    assertThat(Bundles.check(bundle).figures().path("recorded").asText()).isEqualTo("inconclusive");
    assertThat(evaluation(halts, "sh \"$0\" \"$ORRERY_DIR\"").run().verdict())
        .isEqualTo(Verdict.PASSED);
  }

  @Test
  void norIsASimulatedWorkflowThatOnlyFails() {
    Workflow givesUp =
        new Workflow() {
          @Override
          public void onStart(Job job) {
            job.exit(1);
          }

          @Override
          public void onAnswer(Job job, WorkflowStep step) {}
        };
    EvaluationDefinition definition =
        corpus -> {
          corpus.add(TWO.expectingHaltAt("a"));
          corpus.workflow(() -> givesUp);
        };
    assertUntested(Evaluation.of(definition).run(), "never ran");
  }

  @Test
  void aDaemonBehindAClientIsCrashedWithIt() {
    String client =
        "setsid -f env -i sh -c 'sh \"$0\" \"$1\" %s; echo $? > \"$1/status\"' \"$0\""
            + " \"$ORRERY_DIR\" > /dev/null 2>&1; "
            + AWAIT_STATUS;
    Result sound = evaluation(TWO.expectingRecovery(), client.formatted("")).run();
    assertThat(sound.verdict()).as(sound.text()).isEqualTo(Verdict.PASSED);
    assertThat(sound.figure("halted")).isPositive();
    assertThat(evaluation(TWO.expectingRecovery(), client.formatted("resend")).run().property())
        .isEqualTo("no effect twice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"effect:a", "effect:b"})
  void anEngineThatOrreryDidNotStartIsLeftAliveAndGivesNoPass(String kill) throws Exception {
    String server =
        """
        while :; do
          if [ -s "$1/job" ]; then
            job=$(cat "$1/job"); rm "$1/job"
            sh "$0" "$job" resend; echo $? > "$job/status"
          fi
          sleep 0.01
        done
        """;
    String client =
        "mkdir \"$ORRERY_DIR/sent\" && echo \"$ORRERY_DIR\" > \"$1/job\"; " + AWAIT_STATUS;
    Process outside =
        new ProcessBuilder("sh", "-c", server, engine.toString(), folder.toString()).start();
    try {
      assertUntested(
          evaluation(TWO.expectingRecovery(), client).killAt(kill).run(), "cannot crash it");
      assertThat(outside.isAlive()).isTrue();
    } finally {
      List<ProcessHandle> below = outside.descendants().toList();
      outside.destroyForcibly().waitFor();
      below.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Test
  void aRestartWithNoOpenIntentIsAlwaysTried() {
    String forgetful =
        "cd \"$ORRERY_DIR\"; [ -s checkpoints/b ] && rm intents/* checkpoints/*; sh \"$0\" .";
    assertThat(evaluation(TWO.expectingRecovery(), forgetful).run().property())
        .isEqualTo("no checkpointed step runs again");
  }

  @Test
  void aCheckpointWithoutAnAnswerGivesNoPass() {
    assertUntested(
        evaluation(TWO.expectingRecovery(), "sh \"$0\" \"$ORRERY_DIR\" presume").run(),
        "'a' has a checkpoint and was never answered");
  }
}
