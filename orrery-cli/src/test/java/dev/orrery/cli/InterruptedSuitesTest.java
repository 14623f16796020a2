package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.suites.conform.Suite;
import dev.orrery.suites.conform.SuiteDefinition;
import dev.orrery.suites.evaluate.Bundles;
import dev.orrery.suites.evaluate.Corpus;
import dev.orrery.suites.evaluate.EvaluationDefinition;
import dev.orrery.suites.evaluate.WorkflowScenario;
import dev.orrery.suites.evaluate.WorkflowStep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals to {@code evaluate} and {@code conform} while a real program runs. */
@EnabledOnOs(OS.LINUX)
@Timeout(120)
class InterruptedSuitesTest {
  /** Leaves a daemon, writes its number to the file {@code pid}, and hangs. */
  private static final String HANG =
      "setsid -f env -i sh -c 'echo $$ > next; mv next pid; exec sleep 600'; sleep 600";

  @TempDir Path folder;

  static final class TwoScenarios implements EvaluationDefinition {
    @Override
    public void declare(Corpus corpus) {
      corpus.add(WorkflowScenario.pipeline("first", WorkflowStep.effect("a")));
      corpus.add(WorkflowScenario.pipeline("second", WorkflowStep.effect("b")));
    }
  }

  static final class TwoSteps implements SuiteDefinition {
    @Override
    public void declare(Suite suite) {
      boolean sound = suite.parameter("sound", "", "whether step 1 passes").equals("true");
      suite.step("one", s -> s.check("it is sound", sound));
      suite.step("two", s -> s.client().call("x"));
    }
  }

  /** Starts the command, and returns when its program hangs. */
  private Process start(String script, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--json", "--out", "out", "--", "sh", "-c", script));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("result").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    await(() -> Files.exists(folder.resolve("pid")) || !process.isAlive());
    return process;
  }

  private static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private JsonNode terminate(Process process, int status) throws Exception {
    process.destroy();
    assertThat(process.waitFor()).isEqualTo(status);
    assertThat(runs(daemon())).isFalse();
    return new ObjectMapper().readTree(folder.resolve("result").toFile());
  }

  private long daemon() throws IOException {
    return Long.parseLong(Files.readString(folder.resolve("pid")).strip());
  }

  /** A process that has been killed may linger as a zombie, which has no command. */
  private static boolean runs(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  @Test
  void anEvaluationSavesTheViolationThatItFound() throws Exception {
    String script = "[ -e once ] || { : > once; exit 0; }; " + HANG;
    Process process = start(script, "evaluate", TwoScenarios.class.getName(), "--workers", "1");
    assertThat(terminate(process, 1).path("reason").asText()).contains("in first");
    assertThat(Bundles.check(folder.resolve("out")).text()).contains("PASSED", "violated");
    assertThat(folder.resolve("out.html")).exists();
  }

  @Test
  void anEvaluationThatFoundNothingIsInconclusive() throws Exception {
    terminate(start(HANG, "evaluate", TwoScenarios.class.getName(), "--workers", "1"), 3);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSuiteKeepsItsFailureAndDoesNotBlameTheServerForItsEnd(boolean sound) throws Exception {
    String suite = TwoSteps.class.getName();
    Process process =
        start("read line; " + HANG, "conform", suite, "--set=timeout=100s", "--set=sound=" + sound);
    JsonNode result = terminate(process, sound ? 3 : 1);
    assertThat(result.at("/results/1/reason").asText()).isEqualTo("interrupted");
    assertThat(folder.resolve(result.path("junit").asText()))
        .content(UTF_8)
        .contains("failures=\"" + (sound ? 0 : 1) + "\" errors=\"1\"");
  }

  @Test
  void aDaemonDoesNotOutliveAnOrreryThatIsKilled() throws Exception {
    Process process = start("read line; " + HANG, "conform", TwoSteps.class.getName());
    long daemon = daemon();
    assertThat(runs(daemon)).isTrue();
    process.destroyForcibly().waitFor();
    await(() -> !runs(daemon));
    assertThat(runs(daemon)).isFalse();
  }
}
