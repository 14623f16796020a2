package dev.orrery.cases.threads;

import static dev.orrery.cases.threads.Threads.guardedIf;
import static dev.orrery.cases.threads.Threads.together;

import dev.orrery.ThisHost;
import dev.orrery.cases.threads.Threads.Body;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Threads that wait too long, or not long enough. */
@SuppressWarnings("WaitNotInLoop")
final class WaitingBugs {
  private static final class Slot {
    int items;
  }

  private WaitingBugs() {}

  static void lostNotification(boolean fixed) throws Exception {
    Object lock = new Object();
    AtomicBoolean ready = new AtomicBoolean();
    Body await =
        () -> {
          while (!ready.get()) {
            synchronized (lock) {
              lock.wait();
            }
          }
        };
    Body signal =
        () -> {
          synchronized (lock) {
            ready.set(true);
            lock.notifyAll();
          }
        };
    together(guardedIf(fixed, lock, await), signal);
  }

  /** With {@code notify}, a producer can wake a producer, and then all wait. */
  static void wrongWaiter(boolean fixed) throws Exception {
    Slot slot = new Slot();
    Body put = () -> exchange(slot, 0, fixed);
    Body take = () -> exchange(slot, 1, fixed);
    together(put, put, take, take);
  }

  private static void exchange(Slot slot, int expected, boolean wakesAll)
      throws InterruptedException {
    synchronized (slot) {
      while (slot.items != expected) {
        slot.wait();
      }
      slot.items = 1 - expected;
      if (wakesAll) {
        slot.notifyAll();
      } else {
        slot.notify();
      }
    }
  }

  static void waitWithoutLoop(boolean fixed) throws Exception {
    Slot slot = new Slot();
    Body take =
        () -> {
          synchronized (slot) {
            for (boolean again = true; again && slot.items == 0; again = fixed) {
              slot.wait();
            }
            ThisHost.get().always("there is an item", slot.items > 0);
          }
        };
    Body put =
        () -> {
          Thread.sleep(10);
          synchronized (slot) {
            slot.items++;
            slot.notifyAll();
          }
        };
    together(take, put);
  }

  static void diningPhilosophers(boolean fixed) throws Exception {
    List<Lock> forks = Stream.<Lock>generate(ReentrantLock::new).limit(5).toList();
    together(
        IntStream.range(0, 5)
            .<Body>mapToObj(
                seat -> {
                  boolean reversed = fixed && seat == 0;
                  Lock first = forks.get(reversed ? 1 : seat);
                  Lock second = forks.get(reversed ? 0 : (seat + 1) % 5);
                  return () -> holding(first, () -> holding(second, () -> {}));
                })
            .toList());
  }

  private static void holding(Lock lock, Body body) throws Exception {
    lock.lock();
    try {
      body.run();
    } finally {
      lock.unlock();
    }
  }

  /**
   * The worker finds the queue empty and retires, just as a task arrives for which none is started.
   */
  static void retiringWorker(boolean fixed) throws Exception {
    Queue<String> tasks = new ConcurrentLinkedQueue<>();
    AtomicBoolean working = new AtomicBoolean(true);
    Body drain =
        () -> {
          tasks.clear();
          working.set(false);
        };
    Body submit =
        () -> {
          tasks.add("task");
          if (working.compareAndSet(false, true)) {
            drain.run();
          }
        };
    together(guardedIf(fixed, tasks, drain), guardedIf(fixed, tasks, submit));
    ThisHost.get().always("no task is left behind", tasks.isEmpty());
  }
}
