package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static dev.orrery.jvm.Runs.host;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.ThisHost;
import dev.orrery.junit.InHostJvm;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@InHostJvm
@SuppressWarnings({"FutureReturnValueIgnored", "LoopConditionChecker", "InfiniteRecursion"})
class StuckThreadsTest {
  private static final class Flags {
    boolean plain;
    volatile boolean shared;
    long turns;
  }

  private static void nest(String how, int threads) throws Exception {
    Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())
        .scheduleWithFixedDelay(() -> {}, 0, 1, TimeUnit.SECONDS);
    try (ExecutorService pool =
        how.equals("scheduled")
            ? Executors.newScheduledThreadPool(threads)
            : Executors.newFixedThreadPool(threads)) {
      pool.submit(
              () -> {
                switch (how) {
                  case "future", "scheduled" -> pool.submit(() -> {}).get();
                  case "stage" ->
                      CompletableFuture.supplyAsync(() -> 1, pool).thenApply(one -> one + 1).join();
                  default -> {
                    CountDownLatch done = new CountDownLatch(1);
                    pool.execute(done::countDown);
                    done.await();
                  }
                }
                return true;
              })
          .get();
    }
  }

  @Test
  void aPoolThatWaitsForItsOwnQueueIsDeadlockedThoughATimerTicks() {
    for (String how : List.of("future", "scheduled", "stage", "latch")) {
      Result result = Runs.finds(host(() -> nest(how, 1)), 1);
      assertThat(result.property()).isEqualTo("no deadlock");
      assertThat(result.reason()).contains("waits for a task that is queued behind it");
      Runs.passes(host(() -> nest(how, 2)), 20);
    }
  }

  @Test
  void tasksAtAGateThatWillOpenAreNotDeadlocked() {
    Runs.passes(
        host(
            () -> {
              ExecutorService pool = Executors.newSingleThreadExecutor();
              CountDownLatch gate = new CountDownLatch(1);
              for (int i = 0; i < 2; i++) {
                pool.submit(
                    () -> {
                      gate.await();
                      return true;
                    });
              }
              Thread.sleep(Duration.ofHours(1));
              gate.countDown();
            }),
        5);
  }

  private static void count(long to) {
    long odd = 1;
    while (odd != to) {
      odd += 2;
    }
  }

  @Test
  void aLoopThatNeverEndsIsAViolationAndALongOneIsNot() {
    Result result = Runs.finds(host(() -> count(10)), 1);
    assertThat(result.property()).isEqualTo("no endless loop");
    assertThat(result.reason()).contains("StuckThreadsTest.count(");
    Runs.passes(host(() -> count(200_000_001)), 2);
  }

  private static void spin(boolean isVolatile, boolean isSet) throws InterruptedException {
    Flags flags = new Flags();
    Thread worker =
        Runs.start(
            () -> {
              while (!(isVolatile ? flags.shared : flags.plain)) {
                flags.turns++;
              }
            });
    Thread.sleep(1);
    flags.plain = isSet;
    flags.shared = isSet;
    worker.join();
  }

  @Test
  void aSpinEndsOnlyIfAVolatileFlagIsSet() {
    Result stale = Runs.finds(host(() -> spin(false, true)), 100);
    assertThat(stale.property()).isEqualTo("no endless loop");
    assertThat(stale.text()).contains("reads Flags.plain = false (stale)");
    assertThat(Runs.finds(host(() -> spin(true, false)), 1).property())
        .isEqualTo("no endless loop");
    Runs.passes(host(() -> spin(true, true)), 30);
  }

  @Test
  void aParkWithoutALoopWakesTooSoon() {
    Result result = Runs.breaks(host(() -> park(false)), 300);
    assertThat(result.text()).contains("-- wakes spuriously --");
    Runs.passes(host(() -> park(true)), 300);
  }

  private static void park(boolean loops) throws InterruptedException {
    AtomicBoolean ready = new AtomicBoolean();
    Thread waiter =
        Runs.start(
            () -> {
              do {
                LockSupport.park();
              } while (loops && !ready.get());
              check("it is ready", ready.get());
            });
    Thread.sleep(10);
    ready.set(true);
    LockSupport.unpark(waiter);
  }

  private static long descend(Flags flags) {
    flags.turns++;
    return descend(flags) + 1;
  }

  @Test
  void aStackThatOverflowsAtAWatchedAccessLeavesTheThreadInItsHost() {
    Runs.passes(
        host(
            () ->
                Runs.together(
                    () -> {
                      try {
                        descend(new Flags());
                      } catch (StackOverflowError _) {
                        Runs.publish("name", ThisHost.get().name());
                      }
                    })),
        5);
  }

  @Test
  void aSpinOnAStaleFlagIsShrunkToThatRead() {
    Result result =
        Runs.breaks(
            host(
                () -> {
                  Flags flags = new Flags();
                  Runs.start(
                      () -> {
                        while (!flags.plain) {}
                      });
                  Thread.sleep(80);
                  flags.plain = true;
                }),
            100);
    assertThat(result.text())
        .contains("writes Flags.plain = true", "reads Flags.plain = false (stale)");
  }
}
