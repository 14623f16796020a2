package dev.orrery.cases.threads;

import static dev.orrery.cases.threads.Threads.amongMany;
import static dev.orrery.cases.threads.Threads.guardedIf;
import static dev.orrery.cases.threads.Threads.start;

import dev.orrery.ThisHost;
import dev.orrery.cases.threads.Threads.Body;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Steps that must come in one order, and need not. */
final class OrderBugs {
  private static final int CROWD = 100;

  private static final class Pair {
    int first;
    int second;
  }

  private OrderBugs() {}

  static void useBeforeInitialisation(boolean fixed) throws Exception {
    AtomicReference<String> config = new AtomicReference<>(fixed ? "set" : "");
    Thread worker =
        start(() -> ThisHost.get().always("it is configured", config.get().equals("set")));
    config.set("set");
    worker.join();
  }

  static void closeBeforeDone(boolean fixed) throws Exception {
    AtomicBoolean closed = new AtomicBoolean();
    CountDownLatch done = new CountDownLatch(1);
    Thread worker =
        start(
            () -> {
              if (!fixed) {
                done.countDown();
              }
              ThisHost.get().always("it is still open", !closed.get());
              done.countDown();
            });
    done.await();
    closed.set(true);
    worker.join();
  }

  /**
   * Each setter would hide another's half-done update, so all must be caught between the two
   * writes.
   */
  static void reorderAmongMany(boolean fixed) throws Exception {
    Pair pair = new Pair();
    Body set =
        () -> {
          pair.first = 1;
          pair.second = 1;
        };
    amongMany(
        CROWD,
        guardedIf(fixed, pair, set),
        guardedIf(
            fixed,
            pair,
            () -> ThisHost.get().always("both or neither", pair.first <= pair.second)));
  }

  static void twoStages(boolean fixed) throws Exception {
    twoStages(fixed, 1);
  }

  static void twoStagesAmongMany(boolean fixed) throws Exception {
    twoStages(fixed, CROWD);
  }

  static void twoStagesBesideIdleThreads(boolean fixed) throws Exception {
    AtomicInteger unrelated = new AtomicInteger();
    for (int i = 0; i < CROWD; i++) {
      start(
          () -> {
            unrelated.incrementAndGet();
            Thread.sleep(0);
            unrelated.decrementAndGet();
          });
    }
    twoStages(fixed, 1);
  }

  /** Each stage has its own lock, so there is no data race. */
  private static void twoStages(boolean fixed, int writers) throws InterruptedException {
    Pair pair = new Pair();
    Object firstLock = new Object();
    Object secondLock = new Object();
    Body write =
        () -> {
          synchronized (firstLock) {
            pair.first = 1;
          }
          synchronized (secondLock) {
            pair.second = 1;
          }
        };
    Body read =
        () -> {
          int first;
          synchronized (firstLock) {
            first = pair.first;
          }
          synchronized (secondLock) {
            ThisHost.get().always("the second stage follows the first", pair.second >= first);
          }
        };
    amongMany(writers, guardedIf(fixed, pair, write), guardedIf(fixed, pair, read));
  }
}
