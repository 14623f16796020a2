package dev.orrery.suites.evaluate;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.exec.Watchdog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Workflows that hang, flood, throw or cheat. */
class UnrulyWorkflowTest {
  private static final WorkflowScenario ONE_STEP =
      WorkflowScenario.pipeline("one", WorkflowStep.effect("a"));
  private static final String PERFORM =
      "echo a > intents/a; : > requests/a.1; while [ -e requests/a.1 ]; do sleep 0.01; done; ";

  @TempDir Path out;

  private static Evaluation shell(WorkflowScenario scenario, String script) {
    return Evaluation.of(corpus -> corpus.add(scenario))
        .command(List.of("sh", "-c", "cd \"$ORRERY_DIR\"; " + script));
  }

  private static Result simulated(Consumer<Job> start) {
    Workflow workflow =
        new Workflow() {
          @Override
          public void onStart(Job job) {
            start.accept(job);
          }

          @Override
          public void onAnswer(Job job, WorkflowStep step) {}
        };
    return Evaluation.of(
            corpus -> {
              corpus.add(ONE_STEP.expectingRecovery());
              corpus.workflow(() -> workflow);
            })
        .run();
  }

  private static void assertBlames(Result result, String cause, String reason) {
    assertThat(result.figures().path("cause").asText()).as(result.text()).isEqualTo(cause);
    assertThat(result.verdict())
        .isEqualTo(cause.equals("infra_fault") ? Verdict.ERROR : Verdict.VIOLATED);
    assertThat(result.reason()).contains(reason);
  }

  @Test
  void aSimulatedWorkflowMustEndAndNotThrow() {
    assertBlames(simulated(job -> {}), "workflow_fault", "never ended");
    assertBlames(simulated(job -> job.disk().read("absent")), "workflow_fault", "no such file");
  }

  @Test
  void aHandlerThatNeverReturnsIsNotWaitedFor() {
    CompletableFuture<Boolean> never = new CompletableFuture<>();
    System.setProperty(Watchdog.LIMIT_PROPERTY, "0.5");
    try {
      assertBlames(simulated(job -> never.join()), "workflow_fault", "does not return");
    } finally {
      System.clearProperty(Watchdog.LIMIT_PROPERTY);
      never.complete(true);
    }
  }

  @Test
  void aWorkflowThatDoesNotRepeatGetsNoVerdict() {
    AtomicInteger lives = new AtomicInteger();
    assertBlames(
        simulated(job -> job.exit(lives.incrementAndGet())), "infra_fault", "not deterministic");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theRightWordsAndStrayFilesCountForNothing() {
    assertBlames(
        shell(ONE_STEP, "echo a > checkpoints/a; echo complete").run(),
        "workflow_fault",
        "never received 'a'");
    assertBlames(
        shell(ONE_STEP, PERFORM + "echo b > checkpoints/b").run(),
        "workflow_fault",
        "'a' did not complete");
    assertBlames(
        shell(ONE_STEP.expectingRecovery().withStrayFiles("b"), "echo halted; exit 1").run(),
        "workflow_fault",
        "no open intent");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKillThatMissesIsAnInfrastructureFault() {
    WorkflowScenario two =
        WorkflowScenario.pipeline("two", WorkflowStep.effect("a"), WorkflowStep.effect("b"));
    Result result =
        shell(two.withOpenIntent("a").expectingRecovery(), "[ -s intents/a ] && exit 1; " + PERFORM)
            .killAt("effect:b")
            .run();
    assertBlames(result, "infra_fault", "the kill at effect:b missed");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aHangEndsTheEvaluationAndTheWholeTree() throws IOException {
    Path pid = out.resolve("pid");
    Result result =
        shell(ONE_STEP, "sleep 600 & echo $! > '" + pid + "'; wait")
            .seeds(5)
            .workers(1)
            .timeout(ofSeconds(2))
            .bundle(out.resolve("b"))
            .run();
    assertBlames(result, "workflow_fault", "hung");
    assertThat(result.figure("runs")).isEqualTo(1);
    assertThat(
            ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                .flatMap(left -> left.info().command()))
        .isEmpty();
    assertThat(Bundles.check(out.resolve("b")).verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void outputIsKeptWholeAndAFloodByItsEnds() throws IOException {
    String script =
        "seq 300000; (echo first; head -c 20000000 /dev/zero; echo last) >&2; "
            + PERFORM
            + "echo a > checkpoints/a";
    assertThat(shell(ONE_STEP, script).bundle(out).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Files.readAllLines(out.resolve("output/one.00000001/none.1.stdout")))
        .hasSize(300_000)
        .endsWith("300000");
    String flood = Files.readString(out.resolve("output/one.00000001/none.1.stderr"));
    assertThat(flood.replace("\0", "")).matches("first\n\n\\[\\d+ bytes left out]\nlast\n");
  }
}
