package dev.orrery.internal.exec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Does numbered tasks on watched threads, and hands over their results in order, so that the number
 * of threads cannot matter.
 *
 * @param <T> what a task gives
 */
public final class OrderedPool<T> {
  /** The tasks, and what becomes of their results. */
  public interface Tasks<T> {
    /** Does one. Called from several threads at once. */
    T run(int index);

    /** What stands for a task in which a step never ended. No later task is accepted. */
    T hung(int index, Watchdog.Hang hang);

    /** Takes the next result, one at a time, and says whether more are wanted. */
    boolean accept(int index, T result);
  }

  private final class Worker {
    volatile int index;
    final Watchdog.Watched<Boolean> thread = Watchdog.start(this::work);

    private boolean work() {
      try {
        for (index = deal(); index >= 0; index = deal()) {
          finish(index, tasks.run(index));
        }
        return true;
      } catch (RuntimeException | Error e) {
        endAt(0);
        throw e;
      }
    }

    boolean hasEnded() {
      try {
        return thread.awaitBriefly() && thread.result();
      } catch (Watchdog.Hang hang) {
        endAt(index + 1);
        finish(index, tasks.hung(index, hang));
        return true;
      }
    }
  }

  private final Tasks<T> tasks;
  private final BooleanSupplier stop;
  private final Map<Integer, T> finished = new HashMap<>();
  private int end;
  private int dealt;
  private int accepted;

  private OrderedPool(Tasks<T> tasks, int count, BooleanSupplier stop) {
    this.tasks = tasks;
    this.end = count;
    this.stop = stop;
  }

  /**
   * Does the tasks from 0 until all are done, no more are wanted or {@code stop} holds.
   *
   * @return how many results were accepted
   */
  public static <T> int run(int count, int threads, BooleanSupplier stop, Tasks<T> tasks) {
    return new OrderedPool<>(tasks, count, stop).run(Math.min(count, threads));
  }

  private int run(int threads) {
    List<Worker> workers = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      workers.add(new Worker());
    }
    while (!workers.isEmpty()) {
      workers.removeIf(Worker::hasEnded);
    }
    synchronized (this) {
      return accepted;
    }
  }

  private synchronized int deal() {
    return dealt < end && !stop.getAsBoolean() ? dealt++ : -1;
  }

  private synchronized void endAt(int index) {
    end = Math.min(end, index);
  }

  private synchronized void finish(int index, T result) {
    finished.put(index, result);
    while (accepted < end && finished.containsKey(accepted)) {
      if (!tasks.accept(accepted, requireNonNull(finished.remove(accepted)))) {
        endAt(accepted + 1);
      }
      accepted++;
    }
  }
}
