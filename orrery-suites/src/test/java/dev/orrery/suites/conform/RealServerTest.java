package dev.orrery.suites.conform;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class RealServerTest {
  private static final String PATIENT = "60s";

  /** Answers each request with what a command prints, as a string. */
  private static String answering(String command) {
    return "n=0; while read -r line; do n=$((n+1));"
        + " echo \"{\\\"jsonrpc\\\":\\\"2.0\\\",\\\"id\\\":$n,\\\"result\\\":\\\"$("
        + command
        + ")\\\"}\"; done";
  }

  private static final String DATE = "date -u +%Y-%m-%dT%H:%M:%S.%NZ";

  private static Conformance against(SuiteDefinition suite, String script) {
    return Conformance.of(suite).command(List.of("sh", "-c", script)).with("timeout", PATIENT);
  }

  private static void twoCalls(Suite suite) {
    suite.step("one", s -> s.accepted("x is accepted", s.client().call("x")));
    suite.step("two", s -> s.accepted("y is accepted", s.client().call("y")));
  }

  private static Instant time(Client client) {
    return Instant.parse(client.call("time").result().asText());
  }

  /** Four readings of the server's clock, of which the last two must lie within half an hour. */
  private static void closeTogether(Suite suite) {
    suite.serverClock(RealServerTest::time);
    suite.step(
        "readings",
        s -> {
          List<Instant> times = Stream.generate(() -> time(s.client())).limit(4).toList();
          s.check("close together", times.get(3).isBefore(times.get(2).plusSeconds(1800)));
        });
  }

  private static void needFaketime() {
    assumeTrue(
        Faketime.library().isPresent() || Boolean.getBoolean("orrery.requireShared"),
        Faketime.MISSING);
  }

  /** A process that has been killed may linger as a zombie, which has no command line. */
  private static boolean runs(Path pidFile) throws IOException {
    long pid = Long.parseLong(Files.readString(pidFile).strip());
    return ProcessHandle.of(pid).flatMap(process -> process.info().commandLine()).isPresent();
  }

  @ParameterizedTest
  @EnumSource(Transport.class)
  void theFakeRunsAsAChild(Transport transport) {
    Result result =
        Conformance.of(new CounterSuite())
            .over(transport)
            .with("timeout", PATIENT)
            .with("flaw", "double")
            .run();
    assertThat(result.reason())
        .startsWith("1 of 2 steps passed, 6 checks; failed: 2")
        .contains("expected 1, found 2");
  }

  @Test
  void aSilentServerFailsAndLeavesNoProcess(@TempDir Path folder) throws IOException {
    Path pid = folder.resolve("pid");
    SuiteDefinition suite =
        declared -> {
          declared.step(
              "started",
              s -> {
                while (!Files.exists(pid)) {
                  s.sleep(ofMillis(10));
                }
              });
          twoCalls(declared);
        };
    String script = "cd '" + folder + "'; sleep 600 & echo $! > next; mv next pid; wait";
    Result result = against(suite, script).with("timeout", "100ms").run();
    assertThat(result.reason()).contains("failed: 2, 3", "silent for 100ms");
    assertThat(runs(pid)).isFalse();
  }

  @Test
  void aServerThatDetachesIsTestedAndThenKilled(@TempDir Path folder) throws IOException {
    Path pid = folder.resolve("pid");
    List<String> command =
        new ArrayList<>(
            List.of("setsid", "-f", "sh", "-c", "echo $$ > \"$0\"; exec \"$@\"", pid.toString()));
    command.addAll(FakeProcess.server(new CounterSuite(), Map.of(), Transport.TCP).command);
    Result result =
        Conformance.of(new CounterSuite())
            .over(Transport.TCP)
            .command(command)
            .with("timeout", PATIENT)
            .run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(runs(pid)).isFalse();
  }

  @Test
  void aSuiteThatNeverCallsTheServerIsNoPass() {
    Result result = against(suite -> suite.step("idle", s -> s.check("true", true)), "cat").run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.text()).contains("no step called the server");
  }

  @Test
  void anInterruptedSweepKeepsWhatItFound() {
    needFaketime();
    Thread caller = Thread.currentThread();
    AtomicBoolean broken = new AtomicBoolean();
    SuiteDefinition suite =
        declared -> {
          declared.serverClock(RealServerTest::time);
          declared.step(
              "readings",
              s -> {
                if (broken.get()) {
                  caller.interrupt();
                }
                Instant first = time(s.client());
                broken.compareAndSet(
                    false, !s.check("close", time(s.client()).isBefore(first.plusSeconds(1800))));
              });
        };
    Result result = against(suite, answering(DATE)).workers(1).clockSweep();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(result.property()).as(result.text()).isEqualTo("step 1: readings");
    assertThat(result.text()).contains("stopped before the end");
  }

  @Test
  void anExitIsToldWithTheServersLastWords() {
    Result result = against(RealServerTest::twoCalls, "echo out of luck >&2; exit 9").run();
    assertThat(result.reason())
        .contains("failed: 1; could not run: 2", "exited with status 9", "out of luck");
  }

  @Test
  void nonsenseFailsOneStep() {
    Result result =
        against(RealServerTest::twoCalls, "echo Starting up; " + answering("true")).run();
    assertThat(result.reason()).contains("1 of 2 steps passed", "not JSON: Starting up");
  }

  @Test
  void endlessChatterIsNoAnswer() {
    String chatter = "yes '{\"jsonrpc\":\"2.0\",\"method\":\"log\"}'";
    Result result = against(RealServerTest::twoCalls, chatter).with("timeout", "200ms").run();
    assertThat(result.reason()).contains("failed: 1, 2");
  }

  @Test
  void aServerThatNeverListensFails() {
    Result result =
        against(RealServerTest::twoCalls, "sleep 600")
            .over(Transport.HTTP)
            .with("timeout", "100ms")
            .run();
    assertThat(result.reason()).contains("failed: 1; could not run: 2", "did not listen");
  }

  @Test
  void aMissingProgramIsBadInputUnlessTheSuiteSaysHowToGetIt() {
    Server absent = Server.stdio(List.of("no-such-server-here"));
    assertThatThrownBy(Conformance.of(RealServerTest::twoCalls).against(absent)::run)
        .isInstanceOf(BadInputException.class);
    Result result =
        Conformance.of(RealServerTest::twoCalls).against(absent.installedBy("make it")).run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains("make it");
  }

  @Test
  void aStepOfTheMachinesClockIsNotedBesideAFailure() {
    AtomicLong stepped = new AtomicLong();
    AtomicLong monotonic = new AtomicLong();
    ClockMonitor monitor =
        new ClockMonitor(
            () -> Instant.EPOCH.plusNanos(monotonic.get()).plusMillis(stepped.get()),
            monotonic::get);
    SuiteDefinition suite =
        declared ->
            declared.step(
                "unlucky",
                s -> {
                  synchronized (monitor) {
                    monotonic.set(ofSeconds(5).toNanos());
                    stepped.set(-800);
                  }
                  s.check("in order", false);
                });
    RealRun run =
        RealRun.of(SuitePlan.of("s", suite, Map.of()), Server.stdio(List.of("cat")), null, monitor);
    Result result = run.result("s", "");
    assertThat(result.reason())
        .contains(
            "the machine's wall clock stepped -800ms, 5.000s into the run, to"
                + " 1970-01-01T00:00:04.200Z");
    assertThat(result.figures().path("machineClockSteps")).hasSize(1);
  }

  @Test
  void aSweepFindsThePlaceAndTheSize() {
    needFaketime();
    Conformance conformance = against(RealServerTest::closeTogether, answering(DATE));
    for (Result result :
        List.of(conformance.clockSweep(), conformance.oneStepPerRun().clockSweep())) {
      assertThat(result.property()).as(result.text()).isEqualTo("step 1: readings");
      assertThat(result.figures().at("/smallest/nanos").asLong() / 1e9).isBetween(1700.0, 2000.0);
    }
    assertThat(conformance.tolerating(Duration.ofMinutes(10)).clockSweep().verdict())
        .isEqualTo(Verdict.PASSED);
  }

  @Test
  void aSweepFindsWhatStepsEverywhereWouldHide() {
    needFaketime();
    SuiteDefinition evenlySpaced =
        suite -> {
          suite.serverClock(RealServerTest::time);
          suite.step(
              "readings",
              s -> {
                long[] t =
                    LongStream.generate(() -> time(s.client()).getEpochSecond()).limit(3).toArray();
                s.check("evenly spaced", Math.abs((t[2] - t[1]) - (t[1] - t[0])) < 1800);
              });
        };
    Result result = against(evenlySpaced, answering(DATE)).clockSweep();
    assertThat(result.property()).as(result.text()).isEqualTo("step 1: readings");
  }

  @Test
  void aServerThatIgnoresTheStepIsInconclusive() {
    needFaketime();
    Result result =
        against(RealServerTest::closeTogether, answering("env -u LD_PRELOAD " + DATE)).clockSweep();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains("did not take effect", "install");
  }

  @Test
  void withoutTheLibraryOrAWayToAskASweepIsInconclusive() {
    System.setProperty(Faketime.PROPERTY, "no-such-library.so");
    try {
      Result result = against(RealServerTest::closeTogether, answering(DATE)).clockSweep();
      assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(result.reason()).contains("apt-get install libfaketime");
    } finally {
      System.clearProperty(Faketime.PROPERTY);
    }
    Result result = against(RealServerTest::twoCalls, answering("true")).clockSweep();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }
}
