package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.ScheduleControl;
import dev.orrery.internal.spi.SparseDecisions;

/**
 * Submits the choices of one life's schedule to the engine. Each is numbered by how far its thread
 * has come in its own code, so that it keeps its meaning when other choices are taken away.
 */
final class ScheduleDecisions {
  /**
   * What a choice is about. Each is 0 where nothing unusual happens. The labels are stored in
   * traces.
   */
  enum Purpose {
    /** 1 to give way, or more to stall for so many nanoseconds. */
    PREEMPT(ScheduleControl.PREEMPT),
    /** One more than the number of the thread that runs after this one. */
    NEXT(ScheduleControl.NEXT),
    /** 1 for one stale read, or 2 for as many as Java allows. */
    STALE(ScheduleControl.STALE),
    /** 1 for a spurious wake-up. */
    WAKE("wake"),
    /** 1 for a collection, or 2 for one that clears soft references too. */
    COLLECT("collect");

    private final String label;

    Purpose(String label) {
      this.label = label;
    }
  }

  /** One thread's choices of one purpose. */
  static final class Sequence {
    private final SparseDecisions decisions;
    private long position = -1;

    /** A thread can make several at one position, as when it blocks inside the JDK. */
    private int repeats;

    private Sequence(SparseDecisions decisions) {
      this.decisions = decisions;
    }
  }

  private static final int REPEAT_BITS = 8;

  final ScheduleControl control;
  private final int life;
  private ScheduleControl.Mode mode;

  ScheduleDecisions(ScheduleControl control, int life) {
    this.control = control;
    this.life = life;
    this.mode = control.mode();
  }

  /** Called before each step, since a search may have taken over from a script. */
  void refresh() {
    mode = control.mode();
  }

  /** Whether each switch point must be counted and submitted, which is slow. */
  boolean areSubmitted() {
    return mode != ScheduleControl.Mode.SEEDED;
  }

  boolean areDictated() {
    return mode == ScheduleControl.Mode.DICTATED;
  }

  long decide(HostThread thread, Purpose purpose, long proposed) {
    if (!areSubmitted()) {
      return proposed;
    }
    Sequence sequence =
        thread.sequences.computeIfAbsent(
            purpose,
            _ -> new Sequence(control.decisions(purpose.label + " " + life + "." + thread.number)));
    long position = thread.work + thread.accesses;
    sequence.repeats = position == sequence.position ? sequence.repeats + 1 : 0;
    sequence.position = position;
    if (sequence.repeats >= 1 << REPEAT_BITS) {
      return areDictated() ? 0 : proposed;
    }
    return sequence.decisions.decide((position << REPEAT_BITS) | sequence.repeats, proposed);
  }

  /** After how many switch points the initialiser of a class is preempted, or 0. */
  int decideInitializer(String className, int proposed) {
    return areSubmitted()
        ? (int)
            control
                .decisions(ScheduleControl.PREEMPT + " initialiser " + life)
                .decide(className.hashCode(), proposed)
        : proposed;
  }
}
