package dev.orrery.internal.spi;

import java.util.List;

/** The engine's hold on the thread schedule of one participant. */
public interface ScheduleControl {
  /**
   * Begins the purpose of each decision that takes the processor from a thread that could go on.
   */
  String PREEMPT = "preempt";

  /**
   * Begins the purpose of each choice of the thread to run next. After a preemption the rest of the
   * purpose, and the index, are those of the preemption.
   */
  String NEXT = "next";

  /** Begins the purpose of each decision that lets a read miss a write. */
  String STALE = "stale";

  /** Who decides the schedule. It can change once, where a search takes over from a script. */
  enum Mode {
    /** The seed. No decision need be submitted. */
    SEEDED,
    /** The seed, and each decision is submitted so that it is written down. */
    RECORDED,
    /** A list of decisions. Each is submitted, and is 0 unless the list has it. */
    DICTATED
  }

  Mode mode();

  /** Opens the decisions of a purpose. */
  SparseDecisions decisions(String purpose);

  /** The places at which earlier runs had data races, and at which this one should switch often. */
  List<String> focus();

  /** Whether this run is one of the few that look for races at some cost. */
  boolean isThorough();

  /** Whether a pause waits for one of its threads to be stalled in the middle of a task. */
  boolean wantsStall();

  /** Tells later runs of a place with a data race. */
  void foundRace(String place);

  /** Tells a shrinker of work that took far longer than its steps suggest, as so many steps. */
  void spent(long steps);
}
