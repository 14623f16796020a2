package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;
import static java.util.Objects.requireNonNull;

import dev.orrery.Verdict;
import dev.orrery.internal.spi.Failure;
import dev.orrery.jvm.internal.runtime.HostThread.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds threads that wait for each other in a cycle, and processes that nothing can ever wake. */
@SuppressWarnings("ReferenceEquality")
final class Deadlocks {
  private static final long OWNER =
      Internals.offset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");

  private final HostProcess process;
  private boolean suspect;

  Deadlocks(HostProcess process) {
    this.process = process;
  }

  /** Notes a thread that is about to block. A cycle can form only at such a moment. */
  void blocked(HostThread thread) {
    suspect = suspect || awaited(thread) != null;
  }

  /** Looks for a deadlock between slices. */
  @Nullable Failure find() {
    if (!suspect) {
      return null;
    }
    suspect = false;
    for (HostThread start : process.threads) {
      HostThread next = awaited(start);
      for (int hops = 0; next != null && next != start && hops < process.threads.size(); hops++) {
        next = awaited(next);
      }
      if (next == start) {
        List<HostThread> cycle = new ArrayList<>(List.of(start));
        for (next = awaited(start); next != start; next = awaited(next)) {
          cycle.add(requireNonNull(next));
        }
        return failure("threads of " + process.name() + " wait for each other", cycle);
      }
    }
    return null;
  }

  /** The failure of a process whose main thread waits for something that cannot come. */
  Failure stuck() {
    return failure(
        "every thread of " + process.name() + " waits, and nothing is left to wake one",
        process.threads);
  }

  /** The failure of a pool whose threads wait for tasks that only they could run. */
  Failure starved(List<HostThread> workers) {
    return failure(
        "every thread of a pool of "
            + process.name()
            + " waits for a task that is queued behind it",
        workers);
  }

  private Failure failure(String headline, List<HostThread> threads) {
    StringBuilder reason = new StringBuilder(headline);
    Set<String> places = new TreeSet<>();
    for (HostThread thread : threads) {
      StackTraceElement[] stack = thread.stack();
      HostThread awaited = awaited(thread);
      reason
          .append("\n  \"")
          .append(thread.thread.getName())
          .append("\" ")
          .append(describe(thread));
      if (awaited != null) {
        reason.append(thread.status == Status.WAITING ? " \"" : ", held by \"");
        reason.append(awaited.thread.getName()).append('"');
      }
      reason.append(Frames.lines(stack));
      places.add(Frames.caller(stack));
    }
    return new Failure(
        Verdict.VIOLATED, Failure.NO_DEADLOCK, reason.toString(), "deadlock at " + places, null);
  }

  static String describe(HostThread thread) {
    Object blocker =
        thread.status == Status.PARKED ? LockSupport.getBlocker(thread.thread) : thread.blocker;
    String type = blocker == null ? "" : blocker.getClass().getName();
    return switch (thread.status) {
      case ENTERING_MONITOR -> "waits to lock a " + type;
      case AWAITING_CLASS -> "waits for a class's initialiser";
      case WAITING ->
          blocker instanceof Thread ? "waits to join" : "waits to be notified on a " + type;
      default -> blocker == null ? "is parked" : "is parked on a " + type;
    };
  }

  /** The one thread that must act before this one can go on, if there is one. */
  private @Nullable HostThread awaited(HostThread thread) {
    Object blocker = thread.blocker;
    if (thread.deadline != HostThread.NEVER) {
      return null;
    }
    return switch (thread.status) {
      case ENTERING_MONITOR -> process.monitors.owner(requireNonNull(blocker));
      case AWAITING_CLASS -> ((Initializers.Running) requireNonNull(blocker)).thread();
      // A thread may wait on its own Thread object, which is no join.
      case WAITING ->
          blocker instanceof Thread joined && isJoining(thread, joined)
              ? HostThread.of(joined)
              : null;
      case PARKED ->
          LockSupport.getBlocker(thread.thread) instanceof AbstractOwnableSynchronizer lock
                  && UNSAFE.getReference(lock, OWNER) instanceof Thread owner
              ? HostThread.of(owner)
              : null;
      default -> null;
    };
  }

  private boolean isJoining(HostThread thread, Thread joined) {
    return joined != thread.thread
        && (thread == process.scheduler.current()
            || Stream.of(thread.stack())
                .limit(4)
                .anyMatch(frame -> frame.getMethodName().equals("join")));
  }
}
