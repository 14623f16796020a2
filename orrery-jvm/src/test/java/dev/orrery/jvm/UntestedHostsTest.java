package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.publish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.ScenarioRun;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Hosts whose work never gets done, and what the result says of it, each beside a correct twin. */
@InHostJvm
@SuppressWarnings({"AddressSelection", "FutureReturnValueIgnored"})
class UntestedHostsTest {
  private static final int PORT = 7000;
  private static final String NO_CONTACT = "no host ever connects to another";

  private static Result run(SystemDefinition system) {
    return Runs.of(system, 3).withoutShrinking().run();
  }

  private static Result runAlone(Program.Main main) {
    return run(world -> world.host("a", main));
  }

  private static void assertSays(Result result, Verdict verdict, String... words) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
    assertThat(result.text()).contains(words);
  }

  private static void assertPassesQuietly(Result result) {
    assertSays(result, Verdict.PASSED, "PASSED");
    assertThat(result.text()).doesNotContain("noticed");
  }

  private static void serve(String address) throws IOException {
    try (ServerSocket server = new ServerSocket(PORT, 0, InetAddress.getByName(address))) {
      while (true) {
        server.accept().close();
      }
    }
  }

  private static void dial(String host, int port) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host, port), 1_000);
    } catch (IOException e) {
      publish("failed", true);
    }
  }

  private static SystemDefinition pair(String boundTo, Program.Main client) {
    return world -> {
      world.host("server", () -> serve(boundTo));
      world.host("client", client);
    };
  }

  @Test
  void hostsThatNeverConnectAreInconclusive() {
    assertSays(
        run(pair("0.0.0.0", () -> dial("server", 7001))),
        Verdict.INCONCLUSIVE,
        NO_CONTACT,
        "client dials server:7001, and hosts listen on server:7000.");
    assertSays(
        run(pair("0.0.0.0", () -> dial("localhost", PORT))),
        Verdict.INCONCLUSIVE,
        "client dials localhost:7000 on client, and hosts listen on server:7000.");
    assertSays(
        run(pair("localhost", () -> dial("server", PORT))),
        Verdict.INCONCLUSIVE,
        "client dials server:7000, and hosts listen on localhost:7000 on server.");
    assertPassesQuietly(run(pair("0.0.0.0", () -> dial("server", PORT))));
    assertPassesQuietly(run(pair("server", () -> dial("server", PORT))));
  }

  @Test
  void aClientThatGivesUpBeforeItsServerListensIsInconclusive() {
    for (int attempts : List.of(1, 3)) {
      Result result =
          run(
              world -> {
                world.host(
                    "server",
                    () -> {
                      Thread.sleep(1_000);
                      serve("0.0.0.0");
                    });
                world.host(
                    "client",
                    () -> {
                      for (int i = 0; i < attempts; i++) {
                        dial("server", PORT);
                        Thread.sleep(1_000);
                      }
                    });
              });
      if (attempts == 1) {
        assertSays(result, Verdict.INCONCLUSIVE, NO_CONTACT, "tries again");
      } else {
        assertPassesQuietly(result);
      }
    }
  }

  @Test
  void oneDeadAddressIsOnlyNoticed() {
    Program.Main client =
        () -> {
          dial("server", 7001);
          dial("server", PORT);
        };
    assertSays(
        run(pair("0.0.0.0", client)),
        Verdict.PASSED,
        "noticed   client dials server:7001, where nobody ever listens");
    assertSays(
        run(pair("0.0.0.0", () -> dial("localhost", 8125))),
        Verdict.PASSED,
        "noticed   client dials localhost:8125 on client");
  }

  @Test
  void aScenarioMayCutAServerOffButNotMissItsPort() {
    for (int port : List.of(PORT, 7001)) {
      SystemDefinition scenario =
          world -> {
            var server = world.host("server", () -> serve("0.0.0.0"));
            var client = world.host("client", () -> dial("server", port));
            Script script = world.script();
            script.isolate(server);
            script.startAll();
            script.runFor(Duration.ofSeconds(3));
            script.expect("it gives up", client.state().has("failed", true));
          };
      Result result = ScenarioRun.run(Subject.of("test", scenario));
      if (port == PORT) {
        assertPassesQuietly(result);
      } else {
        assertSays(result, Verdict.INCONCLUSIVE, NO_CONTACT, "server:7001");
      }
    }
  }

  private static void retryOnAnything(int firstRight) {
    for (int turn = 0; ; turn++) {
      try {
        assert turn >= firstRight;
        return;
      } catch (Throwable thrown) {
        publish("retried", true);
      }
    }
  }

  @Test
  void anAssertionThatIsCaughtWithEverythingElseIsNoticed() {
    assertSays(
        runAlone(() -> retryOnAnything(1)),
        Verdict.PASSED,
        "noticed   a caught the failure of its assertion at",
        "UntestedHostsTest.retryOnAnything(");
    assertPassesQuietly(runAlone(() -> retryOnAnything(0)));
    assertPassesQuietly(
        runAlone(
            () -> {
              try {
                assert ThisHost.get().starts() == 2;
              } catch (AssertionError expected) {
                publish("caught", true);
              }
            }));
  }

  private static void awaitOwnPool(int threads) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    pool.submit(() -> pool.submit(() -> 1).get());
  }

  private static void serveQueueThenWork(int threads) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    pool.submit(() -> new LinkedBlockingQueue<String>().take());
    pool.submit(() -> publish("worked", true));
  }

  @Test
  void aTaskThatNeverRunsOrNeverGetsItsResultIsNoticed() {
    String neverRan = "noticed   a never ran a task, since every thread of its pool waits at";
    String neverGot = "noticed   a never got a future's result";
    assertSays(
        runAlone(() -> awaitOwnPool(1)), Verdict.VIOLATED, "queued behind it", "awaitOwnPool");
    assertSays(runAlone(() -> serveQueueThenWork(1)), Verdict.PASSED, neverRan);
    assertSays(
        runAlone(
            () -> {
              CompletableFuture.runAsync(() -> new CompletableFuture<String>().join());
              Runs.idle();
            }),
        Verdict.PASSED,
        neverGot);
    assertPassesQuietly(runAlone(() -> awaitOwnPool(2)));
    assertPassesQuietly(runAlone(() -> serveQueueThenWork(2)));
  }

  private static void checkInBackground(boolean waits) throws InterruptedException {
    publish("started", true);
    Thread checker =
        Thread.ofPlatform()
            .daemon()
            .start(
                () -> {
                  LockSupport.parkNanos(1_000_000_000L);
                  ThisHost.get().always("first life", ThisHost.get().starts() == 1);
                });
    if (waits) {
      checker.join();
    }
  }

  @Test
  void aCheckThatIsNeverMadeIsNoticedAndIsNoPassIfItIsTheOnlyOne() {
    String never = "a never comes to its check 'first life'";
    assertSays(
        runAlone(() -> checkInBackground(false)),
        Verdict.INCONCLUSIVE,
        "no property is ever evaluated: " + never);
    assertSays(
        run(
            world -> {
              var host = world.host("a", () -> checkInBackground(false));
              world.eventually("starts", () -> host.state().has("started", true));
            }),
        Verdict.PASSED,
        "noticed   " + never);
    assertPassesQuietly(runAlone(() -> checkInBackground(true)));
  }

  @Test
  void aCheckOnAPathThatIsRightlyNeverTakenIsNoObstacle() {
    assertPassesQuietly(
        runAlone(
            () -> {
              if (ThisHost.get().starts() > 1) {
                ThisHost.get().always("never restarts", false);
              }
            }));
    assertSays(
        runAlone(
            () -> {
              assert ThisHost.get().starts() > 0;
              checkInBackground(false);
            }),
        Verdict.PASSED,
        "noticed");
  }

  private static void sharePermit(boolean releases) throws InterruptedException {
    Semaphore permit = new Semaphore(1);
    ExecutorService idle = Executors.newSingleThreadExecutor();
    idle.execute(() -> {});
    for (int i = 0; i < 4; i++) {
      Thread.ofPlatform()
          .name("worker")
          .start(
              () -> {
                permit.acquireUninterruptibly();
                if (releases) {
                  permit.release();
                }
              });
    }
    Thread.sleep(1_000);
    publish("free", permit.availablePermits());
  }

  @Test
  void aLackOfProgressShowsWhereThreadsWait() {
    for (boolean releases : List.of(false, true)) {
      Result result =
          run(
              world -> {
                var host = world.host("a", () -> sharePermit(releases));
                world.eventually("free", () -> host.state().has("free", 1));
              });
      if (releases) {
        assertPassesQuietly(result);
      } else {
        assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
        assertThat(result.reason())
            .containsPattern(
                "a: \"worker\" is parked on a .*Semaphore.* at .*sharePermit.*, like 2 other"
                    + " threads")
            .doesNotContain("pool-");
      }
    }
  }
}
