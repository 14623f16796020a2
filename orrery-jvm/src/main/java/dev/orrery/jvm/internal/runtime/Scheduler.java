package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.spi.DecisionStream;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.jvm.internal.runtime.HostThread.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs the threads of one process, one at a time. Each step of the world runs them until all are
 * blocked or a slice of work is used up. Time stands still within a step, and a slice that is used
 * up costs time, so a thread that spins holds up neither the clock nor other hosts.
 */
public final class Scheduler {
  private static final int SLICE = 200_000;
  private static final int SWITCH_COST = 16;
  private static final int YIELD_COST = 2_000;
  private static final int UNSCHEDULED_BUDGET = 200_000_000;
  private static final long SLICE_NANOS = 100_000;
  private static final long LONGEST_SLICE_NANOS = 100_000_000;

  /** After so many readings of the clock with no other work, JDK code is spinning on it. */
  private static final int READINGS_IN_A_SPIN = 1_000;

  private final HostProcess process;
  private final SchedulingPolicy policy;
  private final Preemptions preemptions;
  private final DecisionStream picks;
  private final List<HostThread> runnable = new ArrayList<>();
  private final TreeSet<HostThread> timed =
      new TreeSet<>(
          (a, b) ->
              a.deadline != b.deadline
                  ? Long.compare(a.deadline, b.deadline)
                  : a.number - b.number);
  private final long startedAt;

  private @Nullable HostThread current;
  private long now;
  private long hash;

  private int slice = SLICE;
  private int gap;
  private int granted;
  private int busySlices;
  private int stalled;
  private boolean outranked;
  private int readings;
  private int budgetAtReading;

  Scheduler(HostProcess process, ProgramTerms program, ParticipantContext context, long seed) {
    DecisionStream random = context.decisions("schedule", seed);
    this.process = process;
    this.policy = SchedulingPolicy.of(program, random);
    this.preemptions = new Preemptions(random);
    this.picks = context.decisions("thread", seed);
    this.gap = preemptions.gap();
    this.startedAt = context.nanoTime();
    this.now = startedAt;
  }

  /** The host's monotonic clock. */
  public long now() {
    return now;
  }

  /** The deadline that lies so many nanoseconds ahead. One too far for any run is still timed. */
  public long after(long nanos) {
    return now + Math.min(nanos, Long.MAX_VALUE / 4);
  }

  long uptime() {
    return now - startedAt;
  }

  @Nullable HostThread current() {
    return current;
  }

  /** Moves the clock, and wakes the threads whose deadlines have passed. */
  void advanceTo(long time) {
    now = time;
    while (!timed.isEmpty() && timed.first().deadline <= now) {
      wake(timed.first());
    }
  }

  /** Runs one slice, and returns a hash of the schedule so far. */
  long runSlice() {
    while (!runnable.isEmpty() && slice > 0 && process.isAlive()) {
      HostThread thread = take(pick());
      slice -= SWITCH_COST;

      hash = Mix.fold(hash, thread.number);
      outranked = false;
      readings = 0;
      current = thread;
      grant(thread);
      process.classes.show(thread, true);
      process.monitors.switchedIn(thread);
      thread.resume();
      process.monitors.switchedOut(thread);
      process.classes.show(thread, false);
      charge(thread);
      current = null;
    }
    // A stall is no rest: a thread that spins between stalls goes on using up the same slice.
    if (!runnable.isEmpty() || stalled == 0 || slice <= 0) {
      busySlices = runnable.isEmpty() ? 0 : busySlices + 1;
      slice = SLICE;
    }
    return hash;
  }

  private int pick() {
    return runnable.size() == 1 ? 0 : (int) picks.decide(runnable.size(), policy.pick(runnable));
  }

  /** When there is next something to do, or {@link HostThread#NEVER}. */
  long nextWakeUp() {
    long next = timed.isEmpty() ? HostThread.NEVER : timed.first().deadline;
    // Slices cost more and more, so that a long spin takes few of them.
    long cost =
        Math.min(SLICE_NANOS * (1 + (long) busySlices * busySlices / 64), LONGEST_SLICE_NANOS);
    return runnable.isEmpty() ? next : Math.min(next, now + cost);
  }

  void started(HostThread thread) {
    policy.started(thread);
    makeRunnable(thread);
  }

  void blocked(HostThread thread) {
    if (thread.deadline != HostThread.NEVER) {
      timed.add(thread);
    }
    process.deadlocks.blocked(thread);
  }

  /** Makes a blocked thread runnable. */
  public void wake(HostThread thread) {
    if (thread.status != Status.RUNNABLE) {
      if (thread.deadline != HostThread.NEVER) {
        timed.remove(thread);
      }
      stalled -= thread.status == Status.STALLED ? 1 : 0;
      thread.status = Status.RUNNABLE;
      thread.blocker = null;
      makeRunnable(thread);
    }
  }

  private void makeRunnable(HostThread thread) {
    runnable.add(thread);
    if (current != null && policy.outranks(thread, current)) {
      outranked = true;
      charge(current);
      grant(current);
    }
  }

  /** Called by the running thread when its budget has run out. */
  void preempt(HostThread thread) {
    if (!process.isAlive()) {
      thread.vanish();
    }
    charge(thread);
    if (slice <= 0 || thread.unscheduled > 0) {
      slice = 0;
      policy.preempted(thread);
      giveWay(thread);
      return;
    }
    boolean due = gap < 0;
    if (due) {
      gap = preemptions.gap();
    }
    // Code beneath a lock that real threads share runs on, since a crash would never release it.
    if (thread.held.hasReal()) {
      outranked = false;
    } else if (due) {
      policy.preempted(thread);
      long stall = busySlices > 0 ? 0 : preemptions.stall(uptime());
      if (stall > 0) {
        stalled++;
        thread.block(Status.STALLED, null, now + stall);
      } else if (!runnable.isEmpty()) {
        giveWay(thread);
      }
    } else if (outranked) {
      giveWay(thread);
    }
    grant(thread);
  }

  /** Takes {@code Thread.yield()}. */
  void yieldNow(HostThread thread) {
    slice -= YIELD_COST;
    policy.preempted(thread);
    giveWay(thread);
  }

  /** Reads the clock for the running thread. */
  long readClock(HostThread thread) {
    readings = thread.budget == budgetAtReading ? readings + 1 : 0;
    budgetAtReading = thread.budget;
    if (readings > READINGS_IN_A_SPIN) {
      slice = 0;
      giveWay(thread);
    }
    return now;
  }

  /**
   * Enters or leaves a static initialiser or a logger. Their work is free and never preempted, so
   * it does not matter to the schedule whether a cache in the JDK spares a host from running the
   * one, or a log level from running the other.
   */
  void unscheduled(HostThread thread, int change) {
    charge(thread);
    thread.unscheduled += change;
    grant(thread);
  }

  private void giveWay(HostThread thread) {
    runnable.add(thread);
    if (!thread.giveWay()) {
      runnable.removeLast();
      slice = Math.max(slice, SLICE);
      outranked = false;
      grant(thread);
    }
  }

  private HostThread take(int index) {
    HostThread last = runnable.removeLast();
    return index == runnable.size() ? last : runnable.set(index, last);
  }

  private void grant(HostThread thread) {
    granted =
        thread.unscheduled > 0
            ? UNSCHEDULED_BUDGET
            : outranked ? 0 : Math.max(0, Math.min(gap, slice));
    thread.budget = granted;
  }

  private void charge(HostThread thread) {
    if (thread.unscheduled == 0) {
      slice -= granted - thread.budget;
      gap -= granted - thread.budget;
    }
    granted = thread.budget;
  }
}
