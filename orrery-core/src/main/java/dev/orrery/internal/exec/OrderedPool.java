package dev.orrery.internal.exec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parallel work whose results are taken in order. It deals numbered tasks to any number of workers,
 * and passes each result on once all those before it have been, so that who did what cannot matter.
 * Any thread may call it.
 *
 * @param <T> what a task gives
 */
public final class OrderedPool<T> {
  /** Takes the results, in order and one at a time. */
  public interface Sink<T> {
    /** Takes the next result, and says whether more are wanted. */
    boolean accept(long index, T result);
  }

  /** A watched thread, and what to do if a step on it never ends. */
  private record Worker(Watchdog.Watched<Boolean> thread, Consumer<Watchdog.Hang> onHang) {}

  private final LongPredicate stop;
  private final Sink<T> sink;

  /** Results that have come before their turn. */
  private final SortedMap<Long, T> waiting = new TreeMap<>();

  private final AtomicReference<@Nullable Throwable> firstThrown = new AtomicReference<>();
  private volatile long end;
  private long dealt;
  private long accepted;

  /**
   * A pool of the tasks from 0 to just before {@code count}.
   *
   * @param stop whether to hold back the task that would be dealt next
   */
  public OrderedPool(long count, LongPredicate stop, Sink<T> sink) {
    this.end = count;
    this.stop = stop;
    this.sink = sink;
  }

  /**
   * Does all the tasks at once, and returns their results. They may block: an interrupt is passed
   * on to them, as is the failure of one to the rest, and all have ended by the time this does.
   *
   * @throws CancellationException if the calling thread is interrupted
   */
  public static <T> List<T> all(List<Supplier<T>> tasks) {
    List<T> results = new ArrayList<>();
    OrderedPool<T> pool =
        new OrderedPool<>(tasks.size(), index -> false, (index, result) -> results.add(result));
    Runnable job = () -> pool.work(index -> tasks.get((int) index).get());
    List<Worker> workers =
        tasks.stream().map(task -> pool.start(job, OrderedPool::rethrow)).toList();
    AtomicBoolean cancelled = new AtomicBoolean();
    pool.await(
        workers,
        () -> {
          boolean cancel = Thread.currentThread().isInterrupted() || pool.firstThrown.get() != null;
          if (cancel && !cancelled.getAndSet(true)) {
            pool.endAt(0);
            workers.forEach(worker -> worker.thread.interrupt());
          }
        });
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
    return results;
  }

  /**
   * Does the tasks on so many watched threads.
   *
   * @param hung gives what stands for a task in which a step never ended. No later one is accepted.
   */
  public void run(int threads, LongFunction<T> task, BiFunction<Long, Watchdog.Hang, T> hung) {
    List<Worker> workers = new ArrayList<>();
    for (long count = Math.min(threads, end); workers.size() < count; ) {
      AtomicLong current = new AtomicLong();
      LongFunction<T> tracked =
          index -> {
            current.set(index);
            return task.apply(index);
          };
      workers.add(
          start(
              () -> work(tracked),
              hang -> {
                long index = current.get();
                endAt(index + 1);
                finish(index, hung.apply(index, hang));
              }));
    }
    await(workers, () -> {});
  }

  /**
   * Runs workers that call {@link #deal} and {@link #finish} themselves, each on a thread.
   *
   * @param meanwhile called several times a second until they have ended
   */
  public void run(List<Runnable> jobs, Runnable meanwhile) {
    await(jobs.stream().map(job -> start(job, OrderedPool::rethrow)).toList(), meanwhile);
  }

  /** Does tasks on the calling thread, until no more are dealt. */
  public void work(LongFunction<T> task) {
    for (OptionalLong index = deal(); index.isPresent(); index = deal()) {
      finish(index.getAsLong(), task.apply(index.getAsLong()));
    }
  }

  /** The next task that has no result, unless there are no more or the pool must stop. */
  public synchronized OptionalLong deal() {
    while (isFinished(dealt)) {
      dealt++;
    }
    return isWanted(dealt) && !stop.test(dealt) ? OptionalLong.of(dealt++) : OptionalLong.empty();
  }

  /** Takes a result, which may be from an earlier process. The first for each task counts. */
  public synchronized void finish(long index, T result) {
    if (!isFinished(index)) {
      waiting.put(index, result);
    }
    while (isWanted(accepted) && waiting.containsKey(accepted)) {
      if (!sink.accept(accepted, requireNonNull(waiting.remove(accepted)))) {
        endAt(accepted + 1);
      }
      accepted++;
    }
  }

  /** Gives up this task and all later ones. */
  public synchronized void endAt(long index) {
    end = Math.min(end, index);
  }

  /** Whether a task has not been given up. It takes no lock. */
  public boolean isWanted(long index) {
    return index < end;
  }

  /** How many results have been passed on. */
  public synchronized long accepted() {
    return accepted;
  }

  /** The results that have not been passed on, since one before them is missing. */
  public synchronized SortedMap<Long, T> waiting() {
    return new TreeMap<>(waiting);
  }

  private boolean isFinished(long index) {
    return index < accepted || waiting.containsKey(index);
  }

  private Worker start(Runnable job, Consumer<Watchdog.Hang> onHang) {
    Supplier<Boolean> work =
        () -> {
          try {
            job.run();
          } catch (RuntimeException | Error e) {
            firstThrown.compareAndSet(null, e);
            endAt(0);
          }
          return true;
        };
    return new Worker(Watchdog.start(work), onHang);
  }

  /** Waits for all the workers, and throws what the first of them to fail threw. */
  private void await(List<Worker> workers, Runnable meanwhile) {
    Deque<Worker> running = new ArrayDeque<>(workers);
    try {
      while (!running.isEmpty()) {
        Worker worker = running.remove();
        if (!hasEnded(worker)) {
          running.add(worker);
          meanwhile.run();
        }
      }
    } catch (RuntimeException | Error e) {
      endAt(0);
      throw e;
    }
    Throwable thrown = firstThrown.get();
    if (thrown instanceof RuntimeException e) {
      throw e;
    } else if (thrown instanceof Error e) {
      throw e;
    }
  }

  private static boolean hasEnded(Worker worker) {
    try {
      return worker.thread.awaitBriefly() && worker.thread.result();
    } catch (Watchdog.Hang hang) {
      worker.onHang.accept(hang);
      return true;
    }
  }

  private static void rethrow(Watchdog.Hang hang) {
    throw hang;
  }
}
