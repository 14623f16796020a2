package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchCommandsTest {
  @TempDir Path out;

  private record Run(int status, String out, String err) {
    JsonNode json() throws IOException {
      assertThat(out.lines()).hasSize(1);
      return new ObjectMapper().readTree(out);
    }
  }

  /** The word OUT stands for the test's folder. */
  private Run orrery(String line) {
    StringWriter stdout = new StringWriter();
    StringWriter stderr = new StringWriter();
    String[] arguments =
        Stream.of(line.split(" "))
            .map(word -> word.replace("OUT", out.toString()))
            .toArray(String[]::new);
    int status = Main.run(new PrintWriter(stdout), new PrintWriter(stderr), arguments);
    return new Run(status, stdout.toString(), stderr.toString());
  }

  private JsonNode leaseFailure(String command) throws IOException {
    String seed = command.startsWith("explore") && !command.contains("--walks") ? "" : " --seed 1";
    Run found = orrery(command + " lease" + seed + " --json --out OUT");
    assertThat(found.status).isEqualTo(1);
    Files.copy(Path.of(found.json().path("trace").asText()), out.resolve("found"));
    return found.json();
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulate", "explore", "explore --order dfs", "explore --walks 1000"})
  void aFailureReplaysToItsHashAndNotOnceItIsFixed(String command) throws IOException {
    JsonNode found = leaseFailure(command);
    assertThat(found.path("property").asText()).isEqualTo("at most one holder");
    Run again = orrery("replay OUT/found --json --out OUT");
    assertThat(again.status).isEqualTo(1);
    assertThat(again.json().path("hash")).isEqualTo(found.path("hash"));
    Run fixed = orrery("replay OUT/found --set clock=monotonic");
    assertThat(fixed.status).isEqualTo(3);
    assertThat(fixed.out).contains("blocked at step");
    assertThat(orrery("replay OUT/found --set clock=monotonic --lenient").status).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--seed 1",
        "--no-shrink",
        "--walks 5 --order bfs",
        "--walks 5 --symmetry",
        "--order dfs --depth 3"
      })
  void exploreRefusesAnOptionThatDoesNothing(String options) {
    assertThat(orrery("explore two-phase-commit " + options).status).isEqualTo(2);
  }

  @Test
  void exploreCountsStatesOrSaysThatItWasCutShort() throws IOException {
    assertThat(
            orrery("explore two-phase-commit --set n=5 --symmetry --json")
                .json()
                .path("states")
                .asLong())
        .isEqualTo(314);
    assertThat(orrery("explore two-phase-commit --depth 3").status).isEqualTo(3);
    assertThat(orrery("explore microraft --set version=0.9").status).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "simulate leese | did you mean lease?",
        "simulate lease --set clok=wall | did you mean clock?",
        "simulate lease --set clock=wal | did you mean wall?",
        "simulate lease --set clock | clock",
        "simulate lease --time soon | 'soon' is not a duration",
        "simulate lease --seed xyz | is not a seed",
        "simulate lease --runs 0 | at least 1",
        "explore lease --order wide | wide",
        "explore lease --symmetry | interchangeable",
        "simulat lease | simulate",
        "replay OUT/missing | missing",
        "replay pom.xml | not an Orrery trace"
      })
  void badInputIsStatusTwoWithItsCause(String line, String cause) {
    Run run = orrery(line);
    assertThat(run.status).isEqualTo(2);
    assertThat(run.err).contains(cause).doesNotContain("\tat ");
    assertThat(run.out).isEmpty();
  }

  @Test
  void aTraceThatIsCutOffIsRefused() throws IOException {
    leaseFailure("simulate");
    Files.write(out.resolve("cut"), Files.readAllLines(out.resolve("found")).subList(0, 3));
    assertThat(orrery("replay OUT/cut").err).contains("cut off", out.resolve("cut").toString());
  }

  private Process start(String heap, String line) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), heap));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(line.split(" ")));
    return new ProcessBuilder(command).directory(out.toFile()).start();
  }

  @Test
  void aSearchThatOutgrowsTheHeapIsInconclusive() throws IOException, InterruptedException {
    Process search = start("-Xmx48m", "explore two-phase-commit --set n=20");
    assertThat(new String(search.getInputStream().readAllBytes(), UTF_8))
        .contains("INCONCLUSIVE", "states", "memory ran out");
    assertThat(search.waitFor()).isEqualTo(3);
  }

  @Test
  void anInterruptedSearchStillReports() throws IOException, InterruptedException {
    Process search = start("-Xmx256m", "explore two-phase-commit --set n=20");
    assertThat(search.errorReader().readLine()).startsWith("exploring");
    search.toHandle().destroy();
    assertThat(new String(search.getInputStream().readAllBytes(), UTF_8))
        .contains("INCONCLUSIVE", "interrupted");
    assertThat(search.waitFor()).isEqualTo(3);
  }
}
