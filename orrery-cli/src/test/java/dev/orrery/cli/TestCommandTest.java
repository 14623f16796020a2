package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.internal.exec.ChildJvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code orrery test}, on tests that are compiled apart from it and know nothing of Orrery. */
class TestCommandTest {
  @TempDir static Path built;
  @TempDir Path out;

  private record Run(int status, String out, String err) {
    Map<String, JsonNode> results() throws IOException {
      Map<String, JsonNode> results = new TreeMap<>();
      for (String line : out.lines().toList()) {
        JsonNode result = new ObjectMapper().readTree(line);
        assertThat(results.put(result.path("system").asText(), result)).isNull();
      }
      return results;
    }

    Map<String, String> verdicts() throws IOException {
      Map<String, String> verdicts = new TreeMap<>();
      results().forEach((name, result) -> verdicts.put(name, result.path("verdict").asText()));
      return verdicts;
    }
  }

  @BeforeAll
  static void compileAndPack() throws IOException {
    List<String> javac = new ArrayList<>(List.of("-proc:none", "-d", built + "/classes"));
    try (Stream<Path> sources = Files.list(Path.of("src/test/resources/dev/orrery/cli/shop"))) {
      sources.forEach(source -> javac.add(source.toString()));
    }
    tool("javac", javac.toArray(String[]::new));
    tool("jar", "cf", built + "/shop.jar", "-C", built + "/classes", ".");
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private String[] arguments(String line) {
    return line.replace("OUT", out.toString()).replace("BUILT", built.toString()).split(" ");
  }

  private Run orrery(String line) {
    StringWriter stdout = new StringWriter();
    StringWriter stderr = new StringWriter();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try {
      int status = Main.run(new PrintWriter(stdout), new PrintWriter(stderr), arguments(line));
      return new Run(status, stdout.toString(), stderr.toString());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @Test
  void eachTestOfAJarGetsAResultAndAFailureReplays() throws IOException {
    Run run =
        orrery(
            "test BUILT/shop.jar shop.OldTest$Sizes shop.OldTest#absent --runs 20 --seed 1"
                + " --workers 1 --json --out OUT");
    assertThat(run.verdicts())
        .as(run.err)
        .containsOnly(
            entry("shop.CounterTest#counts[1]", "passed"),
            entry("shop.CounterTest#counts[2]", "violated"),
            entry("shop.CounterTest#assumes", "skipped"),
            entry("shop.CounterTest#disabled", "skipped"),
            entry("shop.CounterTest#startsAProcess", "error"),
            entry("shop.CounterTest$WithFiles#readsAndWrites", "passed"),
            entry("shop.OldTest#sleepsWithinTheRule", "passed"),
            entry("shop.OldTest#sleepsBeyondTheRule", "violated"),
            entry("shop.OldTest#timesOut", "violated"),
            entry("shop.OldTest#throwsAsExpected", "passed"),
            entry("shop.OldTest#failsToThrow", "violated"),
            entry("shop.OldTest#assumes", "skipped"),
            entry("shop.OldTest#ignored", "skipped"),
            entry("shop.OldTest$Sizes#small[0]", "passed"),
            entry("shop.OldTest$Sizes#small[1]", "violated"));
    assertThat(run.status).isEqualTo(4);
    assertThat(run.err).contains("JUnit finds no test in shop.OldTest#absent");
    assertThat(run.results().get("shop.CounterTest#startsAProcess").path("reason").asText())
        .contains("starting the subprocess");

    JsonNode race = run.results().get("shop.CounterTest#counts[2]");
    Run again =
        orrery("replay " + race.path("trace").asText() + " -cp BUILT/classes --json --out OUT");
    assertThat(again.status).as(again.err).isEqualTo(1);
    assertThat(new ObjectMapper().readTree(again.out).path("hash")).isEqualTo(race.path("hash"));
  }

  @Test
  void oneMethodCanBeNamedAndSkippedTestsAloneAreNoPass() {
    Run run = orrery("test shop.CounterTest#assumes -cp BUILT/classes --seed 1");
    assertThat(run.out)
        .contains("SKIPPED  shop.CounterTest#assumes", "the shop is closed", "1 test in");
    assertThat(run.status).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "shop.Absent -cp BUILT/classes, no class shop.Absent is on the class path",
    "BUILT/absent.jar, does not exist",
    "OUT, holds no compiled class",
    "BUILT/classes/shop/OldTest.class, cannot be read as a jar",
    "BUILT/classes --runs 0, at least 1"
  })
  void badInputIsRefused(String arguments, String message) {
    Run run = orrery("test " + arguments);
    assertThat(run.err).contains(message);
    assertThat(run.status).isEqualTo(2);
  }

  @Test
  void theRestGoOnAfterATestHasCrashedOrHungTheJvm() throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                ChildJvm.java(),
                "-XX:TieredStopAtLevel=1",
                "-Dorrery.hangSeconds=2",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments("test shop.Wrecker$Tests -cp BUILT/classes --runs 2 --json")));
    Process orrery =
        new ProcessBuilder(command)
            .directory(out.toFile())
            .redirectError(out.resolve("err").toFile())
            .start();
    String printed = new String(orrery.getInputStream().readAllBytes(), UTF_8);
    Run run = new Run(orrery.waitFor(), printed, Files.readString(out.resolve("err")));
    assertThat(run.verdicts())
        .as(run.err)
        .containsOnly(
            entry("shop.Wrecker$Tests#crashes", "error"),
            entry("shop.Wrecker$Tests#hangs", "violated"),
            entry("shop.Wrecker$Tests#passes", "passed"));
    assertThat(run.results().get("shop.Wrecker$Tests#crashes").path("reason").asText())
        .contains("the JVM that ran it exited");
  }
}
