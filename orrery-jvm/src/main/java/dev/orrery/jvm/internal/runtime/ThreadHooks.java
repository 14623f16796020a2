package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.patch.Hook.Kind.AFTER;
import static java.util.Objects.requireNonNull;

import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.memory.Location;
import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.HostThread.Status;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Threads, parking and waiting. */
@SuppressWarnings("ReferenceEquality")
public final class ThreadHooks {
  private static final long MILLION = 1_000_000;
  private static final long STACK_TRACE = Internals.offset(Throwable.class, "stackTrace");

  private ThreadHooks() {}

  @Hook("java/lang/Thread.start0")
  public static void start(HostThread caller, Thread thread) {
    if (HostThread.of(thread) != null) {
      throw new IllegalThreadStateException();
    }
    caller.process.shared.handOver(caller, caller.process.start(thread, thread));
  }

  /** A virtual thread is scheduled like any other, as on a JVM that has no continuations. */
  @Hook(value = "java/lang/ThreadBuilders.newVirtualThread", inside = true)
  public static Object newVirtualThread(
      HostThread caller,
      @Nullable Object scheduler,
      @Nullable String name,
      int characteristics,
      Runnable task) {
    return Internals.create(
        "java.lang.ThreadBuilders$BoundVirtualThread", name, characteristics, task);
  }

  @Hook("java/lang/Thread$ThreadIdentifiers.next")
  public static long nextId(HostThread caller) {
    return caller.process.nextThreadId++;
  }

  @Hook("java/lang/Thread$ThreadNumbering.next")
  public static int nextName(HostThread caller) {
    return caller.process.nextThreadName++;
  }

  @Hook("java/util/concurrent/ForkJoinPool.getAndAddPoolIds")
  public static int nextPoolId(HostThread caller) {
    return caller.process.nextPoolId++;
  }

  @Hook("java/lang/Thread.alive")
  public static boolean isAlive(HostThread caller, Thread thread) {
    HostThread simulated = HostThread.of(thread);
    return simulated != null && !hasEnded(caller, simulated);
  }

  /** All that a thread has done happens before another finds that it has ended. */
  private static boolean hasEnded(HostThread caller, HostThread other) {
    if (other.status == Status.ENDED) {
      caller.process.shared.order(caller, other.thread, Location.MONITOR, Bridge.ACQUIRE);
    }
    return other.status == Status.ENDED;
  }

  @Hook("java/lang/Thread.threadState")
  public static Thread.State state(HostThread caller, Thread thread) {
    HostThread simulated = HostThread.of(thread);
    return simulated == null
        ? Thread.State.NEW
        : hasEnded(caller, simulated) ? Thread.State.TERMINATED : simulated.state();
  }

  @Hook("java/lang/Thread.getThreads")
  public static Thread[] threads(HostThread caller) {
    return caller.process.threads.stream()
        .map(thread -> thread.thread)
        .filter(thread -> !thread.isVirtual())
        .toArray(Thread[]::new);
  }

  @Hook("java/lang/Thread.asyncGetStackTrace")
  public static StackTraceElement[] stack(HostThread caller, Thread thread) {
    return thread == caller.thread
        ? Frames.ofHost(new Throwable().getStackTrace())
        : requireNonNull(HostThread.of(thread)).stack();
  }

  @Hook("java/lang/Thread.dumpThreads")
  public static StackTraceElement[][] stacks(HostThread caller, Thread[] threads) {
    return Stream.of(threads)
        .map(thread -> stack(caller, thread))
        .toArray(StackTraceElement[][]::new);
  }

  @Hook(value = "java/lang/Throwable.getOurStackTrace", kind = AFTER)
  public static StackTraceElement[] trimStack(
      HostThread caller, StackTraceElement[] stack, Object thrown) {
    StackTraceElement[] trimmed = Frames.ofHost(stack);
    // Serialization writes the field, and not what this method returns.
    if (trimmed.length < stack.length) {
      Internals.UNSAFE.putReference(thrown, STACK_TRACE, trimmed);
    }
    return trimmed;
  }

  /** These would name the real thread, or list a host's threads where all hosts see them. */
  @Hook({
    "java/lang/Thread.setNativeName",
    "java/lang/Thread.setPriority0",
    "jdk/internal/vm/ThreadContainers.deregisterContainer",
    "jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer.onStart",
    "jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer.onExit"
  })
  public static void ignore(HostThread caller) {}

  @Hook("jdk/internal/vm/ThreadContainers.registerContainer")
  public static Object register(HostThread caller, Object container) {
    return container;
  }

  @Hook("java/lang/Thread.interrupt0")
  public static void interrupt(HostThread caller, Thread thread) {
    HostThread target = HostThread.of(thread);
    if (target != null && target.process == caller.process) {
      target.permit = true;
      switch (target.status) {
        case PARKED, WAITING, SLEEPING, POLLING -> caller.process.scheduler.wake(target);
        default -> {}
      }
    }
  }

  @Hook("java/lang/Thread.yield0")
  public static void yieldNow(HostThread caller) {
    caller.process.scheduler.yieldNow(caller);
  }

  @Hook("java/lang/Thread.sleepNanos0")
  public static void sleep(HostThread caller, long nanos) throws InterruptedException {
    String message = caller.thread.isVirtual() ? null : "sleep interrupted";
    caller.throwIfInterrupted(message);
    if (nanos == 0) {
      yieldNow(caller);
    } else {
      caller.process.collector.offer(caller, true);
      caller.block(Status.SLEEPING, null, caller.process.scheduler.after(nanos));
    }
    caller.throwIfInterrupted(message);
  }

  @Hook("jdk/internal/misc/Unsafe.park")
  public static void park(HostThread caller, Object unsafe, boolean absolute, long time) {
    caller.process.collector.offer(caller, true);
    if (!caller.permit && !caller.isInterrupted()) {
      Scheduler scheduler = caller.process.scheduler;
      Instant timeOfDay = absolute ? Instant.ofEpochMilli(time) : null;
      long nanos =
          timeOfDay == null
              ? time
              : ClockHooks.nanosBetween(ClockHooks.wallClock(caller), timeOfDay);
      if ((nanos > 0 || (nanos == 0 && !absolute)) && !scheduler.wakesSpuriously(caller)) {
        caller.wallDeadline = timeOfDay;
        caller.block(Status.PARKED, null, nanos == 0 ? HostThread.NEVER : scheduler.after(nanos));
        caller.wallDeadline = null;
      }
    }
    caller.process.shared.order(caller, caller, Location.MONITOR, Bridge.ACQUIRE);
    caller.permit = false;
  }

  @Hook("jdk/internal/misc/Unsafe.unpark")
  public static void unpark(HostThread caller, Object unsafe, Thread thread) {
    HostThread target = HostThread.of(thread);
    if (target == null) {
      // A real thread, waiting for a lock of the JDK that this one has just released.
      Internals.UNSAFE.unpark(thread);
    } else if (target.process == caller.process) {
      caller.process.shared.order(caller, target, Location.MONITOR, Bridge.RELEASE);
      target.permit = true;
      if (target.status == Status.PARKED) {
        caller.process.scheduler.wake(target);
      }
    }
  }

  @Hook("java/lang/Object.wait(J)")
  public static void await(HostThread caller, Object monitor, long millis)
      throws InterruptedException {
    if (millis < 0) {
      throw new IllegalArgumentException("timeout value is negative");
    }
    long nanos = Math.min(millis, Long.MAX_VALUE / MILLION) * MILLION;
    caller.process.monitors.await(
        caller, monitor, millis == 0 ? HostThread.NEVER : caller.process.scheduler.after(nanos));
  }

  @Hook("java/lang/Thread.holdsLock")
  public static boolean holdsLock(HostThread caller, Object monitor) {
    return caller.held.has(requireNonNull(monitor));
  }
}
