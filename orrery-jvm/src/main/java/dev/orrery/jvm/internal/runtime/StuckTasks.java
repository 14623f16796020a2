package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;

import dev.orrery.jvm.internal.runtime.HostThread.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Judges the tasks of thread pools that are still held up when a run ends. A pool whose threads all
 * wait for tasks queued behind them is deadlocked. Any other wait is only noticed, since a packet
 * or an interrupt might yet end it.
 *
 * <p>It reads the pools' fields, as their methods take locks that a waiting thread may hold.
 */
final class StuckTasks {
  /** A shorter wait is likely to be one that the end of the run happened to cut. */
  private static final long PATIENCE_NANOS = 5_000_000_000L;

  private static final Set<String> TASK_RUNNERS =
      Set.of(
          "java.util.concurrent.ThreadPoolExecutor",
          "java.util.concurrent.ForkJoinPool",
          "java.util.concurrent.FutureTask");

  private static final long QUEUE = Internals.offset(ThreadPoolExecutor.class, "workQueue");
  private static final long WORKERS = Internals.offset(ThreadPoolExecutor.class, "workers");
  private static final long WORKER_THREAD =
      Internals.offset(Internals.type("java.util.concurrent.ThreadPoolExecutor$Worker"), "thread");
  private static final long LINKED_COUNT = Internals.offset(LinkedBlockingQueue.class, "count");
  private static final long DEQUE_COUNT = Internals.offset(LinkedBlockingDeque.class, "count");
  private static final long ARRAY_COUNT = Internals.offset(ArrayBlockingQueue.class, "count");
  private static final long HEAP_COUNT = Internals.offset(PriorityBlockingQueue.class, "size");

  private final HostProcess process;
  private final long now;

  StuckTasks(HostProcess process, long now) {
    this.now = now;
    this.process = process;
  }

  void report() {
    for (ThreadPoolExecutor pool : process.pools) {
      List<HostThread> workers = workers(pool);
      if (workers.isEmpty() || !workers.stream().allMatch(this::hasWaitedLong)) {
        continue;
      }
      if (workers.stream().allMatch(worker -> waitsForQueuedTask(worker, pool))) {
        process.context.fail(process.deadlocks.starved(workers));
      } else if (queued(pool) > 0) {

        workers.stream()
            .flatMap(worker -> place(worker).stream())
            .min(String::compareTo)
            .ifPresent(place -> notice("never ran a task, since every thread of its pool", place));
      }
    }
    for (HostThread thread : process.threads) {
      if (hasWaitedLong(thread) && awaitsFuture(thread) && isInTask(thread)) {
        place(thread)
            .ifPresent(place -> notice("never got a future's result, for which a task", place));
      }
    }
  }

  /**
   * A task that holds a latch may only wait on it too, so then nobody else must be left to open it.
   */
  private boolean waitsForQueuedTask(HostThread worker, ThreadPoolExecutor pool) {
    Object awaited = worker.status == Status.PARKED ? LockSupport.getBlocker(worker.thread) : null;
    boolean isResult =
        awaited instanceof Future
            || (awaited != null && awaited.getClass().getNestHost() == CompletableFuture.class);
    // An idle worker waits on a condition of the queue itself.
    return awaited != null
        && Stream.of(worker.stack()).noneMatch(frame -> frame.getMethodName().equals("getTask"))
        && QueuedTasks.hold(UNSAFE.getReference(pool, QUEUE), awaited, isResult)
        && (isResult || othersOnlyRepeat(worker.blockedAt));
  }

  /**
   * Whether every thread that has a deadline has already come round to another since some moment.
   */
  private boolean othersOnlyRepeat(long since) {
    return !process.isReachable()
        && process.threads.stream()
            .allMatch(
                thread ->
                    thread.status != Status.RUNNABLE
                        && (thread.deadline == HostThread.NEVER
                            || (thread.blockedAt > since && !process.isMain(thread))));
  }

  private void notice(String what, String place) {
    process.context.notice(what + " waits at " + place + " until the run ends");
  }

  private Optional<String> place(HostThread thread) {
    return Frames.ownCaller(thread.stack(), process.host.code);
  }

  private boolean hasWaitedLong(HostThread thread) {
    return thread.status != Status.RUNNABLE
        && thread.deadline == HostThread.NEVER
        && now - thread.blockedAt >= PATIENCE_NANOS;
  }

  /** A task that waits on a queue, a latch or a socket may be a service with nothing to do. */
  private static boolean awaitsFuture(HostThread thread) {
    return thread.status == Status.PARKED
        && LockSupport.getBlocker(thread.thread) instanceof Future;
  }

  private static boolean isInTask(HostThread thread) {
    return Stream.of(thread.stack())
        .anyMatch(
            frame ->
                TASK_RUNNERS.contains(frame.getClassName())
                    && frame.getMethodName().startsWith("run"));
  }

  private static List<HostThread> workers(ThreadPoolExecutor pool) {
    List<HostThread> threads = new ArrayList<>();
    for (Object worker : (Set<?>) UNSAFE.getReference(pool, WORKERS)) {
      HostThread thread = HostThread.of((Thread) UNSAFE.getReference(worker, WORKER_THREAD));
      if (thread != null) {
        threads.add(thread);
      }
    }
    threads.sort(Comparator.comparingInt(thread -> thread.number));
    return threads;
  }

  /** The tasks in a pool's queue, or 0 if they need not be due or the queue is of another kind. */
  private static int queued(ThreadPoolExecutor pool) {
    return switch (UNSAFE.getReference(pool, QUEUE)) {
      case LinkedBlockingQueue<?> queue ->
          ((AtomicInteger) UNSAFE.getReference(queue, LINKED_COUNT)).get();
      case LinkedBlockingDeque<?> queue -> UNSAFE.getInt(queue, DEQUE_COUNT);
      case ArrayBlockingQueue<?> queue -> UNSAFE.getInt(queue, ARRAY_COUNT);
      case PriorityBlockingQueue<?> queue -> UNSAFE.getInt(queue, HEAP_COUNT);
      default -> 0;
    };
  }
}
