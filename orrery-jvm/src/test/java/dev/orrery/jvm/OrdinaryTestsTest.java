package dev.orrery.jvm;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.junit.Pinned;
import dev.orrery.junit.Simulate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;

/**
 * {@code @Simulate} on tests that take no world. The samples are run from here, not by the build.
 */
class OrdinaryTestsTest {
  private static final String PINNED = "target/pinned-by-ordinary-tests-test";
  private static final String PASSED = "SUCCESSFUL";

  @TempDir Path out;

  /** Every part of it asks for its host, which throws anywhere else. */
  static final class Lifecycle {
    static final List<String> CALLS = new ArrayList<>(List.of(ThisHost.get().name()));

    @RegisterExtension final BeforeEachCallback extension = _ -> note("extension");

    Lifecycle() {
      note("constructor");
    }

    private static void note(String call) {
      ThisHost.get();
      CALLS.add(call);
    }

    @BeforeAll
    static void beforeAll() {
      note("before all");
    }

    @BeforeEach
    void beforeEach() {
      note("before each");
    }

    @Simulate(runs = 3)
    void body() {
      note("body");
    }

    @AfterEach
    void afterEach() {
      note("after each");
    }

    @AfterAll
    static void afterAll() {
      assertEquals(
          "test,before all,constructor,extension,before each,body,after each",
          String.join(",", CALLS));
      assertEquals("no", System.getProperty("sample.failsAtTheEnd", "no"));
    }
  }

  @Test
  void theLifecycleRunsInTheHostAndNowhereElse() {
    Launched.run(Lifecycle.class, "", out).ended(PASSED);
    Launched failed = Launched.run(Lifecycle.class, "", out, "sample.failsAtTheEnd=yes");
    assertThat(failed.ended("FAILED").message(0)).contains("<yes>", "Lifecycle.afterAll(");
  }

  @Test
  void aRunThatLeavesTheEngineOutFails() {
    Launched launched =
        Launched.run(
            Launched.select(RaceTracker.class, "loses"),
            List.of(EngineFilter.includeEngines("junit-jupiter")),
            out);
    assertThat(launched.ended("FAILED").message(0)).contains("the test engine 'orrery'");
  }

  private static void countTwice(boolean atomically) throws InterruptedException {
    AtomicInteger count = new AtomicInteger();
    Runnable add = atomically ? count::incrementAndGet : () -> count.set(count.get() + 1);
    Thread other = Thread.ofPlatform().start(add);
    add.run();
    other.join();
    assertEquals(2, count.get());
  }

  static final class RaceTracker {
    @Simulate
    void loses() throws InterruptedException {
      countTwice(Boolean.getBoolean("sample.mended"));
    }

    @Simulate(runs = 1)
    void declares(World world) {
      world.host("a", () -> countTwice(true));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Simulate(runs = 50)
    void parameterized(boolean atomically) throws InterruptedException {
      countTwice(atomically);
    }
  }

  static final class Regression {
    @Pinned(PINNED)
    void pinned() throws InterruptedException {
      countTwice(Boolean.getBoolean("sample.mended"));
    }
  }

  @Test
  void aRaceIsFoundReplayedAndPinned() throws IOException {
    Launched found = Launched.run(RaceTracker.class, "loses", out).ended("FAILED");
    assertThat(found.message(0))
        .contains("VIOLATED  the test passes", "expected: <2> but was: <1>", "RaceTracker.loses(")
        .doesNotContain("at org.junit");

    Launched again = Launched.run(RaceTracker.class, "", out, found.replay(0));
    assertThat(again.endings)
        .filteredOn(ending -> !ending.status().equals("ABORTED"))
        .singleElement()
        .satisfies(ending -> assertThat(ending.message()).contains("violated again"));
    assertThat(Launched.run(RaceTracker.class, "parameterized", out, found.replay(0)).endings)
        .anyMatch(ending -> ending.message().contains("no such test ran"));

    Files.copy(
        Path.of(found.replay(0).split("=", 2)[1]),
        Files.createDirectories(Path.of(PINNED)).resolve("bug.jsonl"),
        StandardCopyOption.REPLACE_EXISTING);
    Launched.run(Regression.class, "", out).ended("FAILED");
    Launched.run(Regression.class, "", out, "sample.mended=true").ended(PASSED);
  }

  @Test
  void eachInvocationIsATestOfItsOwn() {
    Launched found = Launched.run(RaceTracker.class, "parameterized", out).ended(PASSED, "FAILED");
    assertThat(found.replay(1)).endsWith("parameterized-2.jsonl");
    Launched again = Launched.run(RaceTracker.class, "parameterized", out, found.replay(1));
    assertThat(again.ended("ABORTED", "FAILED").message(1)).contains("violated again");
    Launched.run(DiscoverySelectors.selectUniqueId(found.endings.get(1).id()), List.of(), out)
        .ended("FAILED");
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private static void tickForEver() {
    Executors.newSingleThreadScheduledExecutor().scheduleAtFixedRate(() -> {}, 0, 10, MILLISECONDS);
  }

  static final class Passing {
    @Simulate(runs = 2)
    void sleepsForAYear() throws InterruptedException {
      Thread.sleep(Duration.ofDays(365));
    }

    @Simulate(runs = 50)
    void aTokenIsHandedOutOnce() throws Exception {
      Queue<String> tokens = new ConcurrentLinkedQueue<>(List.of("only"));
      CompletableFuture<String> theirs = CompletableFuture.supplyAsync(tokens::poll);
      String ours = tokens.poll();
      assertNotEquals(ours, theirs.get(1, MINUTES));
    }

    @Simulate(runs = 2)
    void leavesAThreadBehind() throws InterruptedException {
      tickForEver();
      Thread.sleep(1_000);
    }

    @Simulate(runs = 2)
    void usesAFolderAndASocket(@TempDir Path folder) throws IOException {
      InetAddress here = InetAddress.getByName("localhost");
      try (ServerSocket server = new ServerSocket(0, 1, here);
          Socket client = new Socket(here, server.getLocalPort());
          Socket served = server.accept()) {
        client.getOutputStream().write(7);
        Files.write(folder.resolve("heard"), served.getInputStream().readNBytes(1));
      }
      assertEquals(1, Files.size(folder.resolve("heard")));
    }

    @Simulate(runs = 2)
    @Timeout(value = 2, unit = HOURS)
    void endsInTime() throws InterruptedException {
      Thread.sleep(Duration.ofHours(1));
    }

    @Simulate(runs = 2)
    @RepeatedTest(2)
    void repeated() {}

    @Simulate(runs = 2)
    @TestFactory
    Stream<DynamicTest> made() {
      return Stream.of(dynamicTest("a", ThisHost::get), dynamicTest("b", ThisHost::get));
    }

    @Nested
    @ParameterizedClass
    @ValueSource(ints = {1, 2})
    final class Inner {
      @Parameter int number;

      @Simulate(runs = 2)
      void nested() {
        assertTrue(number > 0);
      }
    }
  }

  @Test
  void timeFilesSocketsAndTemplatesAreSimulated() {
    Launched.run(Passing.class, "", out)
        .ended(Stream.generate(() -> PASSED).limit(11).toArray(String[]::new));
  }

  static final class Failing {
    private boolean done;

    @Simulate
    @Timeout(value = 1, unit = HOURS)
    void timesOut() throws InterruptedException {
      Thread.sleep(Duration.ofHours(2));
    }

    @Simulate
    void waitsWhileATimerTicks() throws InterruptedException {
      tickForEver();
      new CountDownLatch(1).await();
    }

    @Simulate(set = "patience=1s")
    @SuppressWarnings("ThreadPriorityCheck") // yielding uses up a slice quickly
    void computesOnAndOn() {
      long end = System.nanoTime() + Duration.ofDays(1).toNanos();
      while (System.nanoTime() < end) {
        Thread.yield();
      }
    }

    @Simulate(set = "races=fail")
    void racesHarmlessly() throws InterruptedException {
      boolean[] seen = {false};
      Thread other = Thread.ofPlatform().start(() -> seen[0] = true);
      seen[0] = true;
      other.join();
    }

    @Simulate
    void pollsAPlainField() throws InterruptedException {
      Thread.ofPlatform().start(() -> done = true);
      while (!done) {
        Thread.sleep(100);
      }
    }

    @Simulate
    void sleepsForEver() throws InterruptedException {
      Thread.sleep(Long.MAX_VALUE);
    }

    @Simulate
    @SuppressWarnings("SystemExitOutsideMain")
    void exits() {
      System.exit(0);
    }

    @Simulate
    void startsAProcess() throws IOException {
      new ProcessBuilder("true").start();
    }

    @Simulate
    void losesAThread() throws InterruptedException {
      Thread.ofPlatform().start(() -> List.of().getFirst()).join();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "timesOut, VIOLATED, timed out after 1 hour",
    "waitsWhileATimerTicks, VIOLATED, Failing.waitsWhileATimerTicks(",
    "sleepsForEver, VIOLATED, Failing.sleepsForEver(",
    "computesOnAndOn, ERROR, is still computing",
    "racesHarmlessly, VIOLATED, data race",
    "exits, VIOLATED, makes the JVM exit",
    "startsAProcess, ERROR, is not supported in a host",
    "losesAThread, VIOLATED, NoSuchElementException"
  })
  void aTestThatDoesNotEndWellFails(String method, String verdict, String reason) {
    assertThat(Launched.run(Failing.class, method, out).ended("FAILED").message(0))
        .contains(verdict, reason);
  }

  @Test
  void aTestThatNeverSeesAWriteSaysSoAndReplays() {
    Launched found = Launched.run(Failing.class, "pollsAPlainField", out).ended("FAILED");
    assertThat(found.message(0)).contains("the test ends", "stale value of", "Failing.done");
    Launched again = Launched.run(Failing.class, "pollsAPlainField", out, found.replay(0));
    assertThat(again.ended("FAILED").message(0)).contains("violated again");
  }

  static final class Unawaited {
    private static void checkLater() {
      try {
        Thread.sleep(100);
      } catch (InterruptedException e) {
        return;
      }
      assertEquals("test", ThisHost.get().name());
    }

    @Simulate
    void thread() {
      Thread.ofPlatform().start(Unawaited::checkLater);
    }

    @Simulate
    void task() {
      Executors.newCachedThreadPool().execute(Unawaited::checkLater);
    }

    @Simulate
    void timedWait() {
      Thread.ofPlatform()
          .start(
              () -> {
                try {
                  assertTrue(new CountDownLatch(1).await(1, MINUTES));
                } catch (InterruptedException e) {
                  throw new IllegalStateException(e);
                }
              });
    }

    @Simulate
    void joined() throws InterruptedException {
      Thread.ofPlatform().start(Unawaited::checkLater).join();
    }

    @Simulate
    void calledOff() {
      Thread.ofPlatform().start(Unawaited::checkLater).interrupt();
    }

    @Simulate
    void staysBlocked() {
      Thread.ofPlatform()
          .start(
              () -> {
                new Semaphore(0).acquireUninterruptibly();
                throw new AssertionError("it got a permit");
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"thread", "task", "timedWait"})
  void aTestThatEndsBeforeItsThreadAssertsDoesNotPass(String method) {
    assertThat(Launched.run(Unawaited.class, method, out).ended("FAILED").message(0))
        .contains("INCONCLUSIVE", "reaches its assertion at OrdinaryTestsTest.java");
  }

  @ParameterizedTest
  @ValueSource(strings = {"joined", "calledOff", "staysBlocked"})
  void aThreadThatHasNothingLeftToAssertIsHarmless(String method) {
    Launched.run(Unawaited.class, method, out).ended(PASSED);
  }

  static final class Excused {
    @Simulate
    void assumes() {
      assumeTrue(Boolean.getBoolean("sample.unset"), "it needs a setting");
    }

    @Simulate
    @Disabled("not today")
    void disabled() {}

    @Simulate(runs = 2, set = "uncaught=tolerated")
    void losesAThreadOnPurpose() throws InterruptedException {
      Thread.ofPlatform().start(() -> List.of().getFirst()).join();
    }
  }

  @Test
  void aFailedAssumptionSkips() {
    assertThat(Launched.run(Excused.class, "assumes", out).ended("ABORTED").message(0))
        .contains("it needs a setting");
    Launched.run(Excused.class, "disabled", out).ended("SKIPPED");
  }

  @Test
  void anExceptionInAnotherThreadCanBeTolerated() {
    Launched.run(Excused.class, "losesAThreadOnPurpose", out).ended(PASSED);
  }
}
