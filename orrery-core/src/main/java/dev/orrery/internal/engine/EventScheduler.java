package dev.orrery.internal.engine;

/** The driver that decides when messages arrive and timers fire. A simulator has one at a time. */
public interface EventScheduler {
  /** Schedules nothing, for a driver that names each step itself. */
  EventScheduler NONE = new EventScheduler() {};

  default void sent(Envelope message) {}

  default void timerSet(Timer timer) {}

  /** Something that had to wait may now be able to go on. */
  default void released() {}

  /** A clock is being read. A driver that keeps no time refuses that. */
  default void clockRead(NodeState node) {}

  /** Whether a named point misbehaves now, when no recorded draw decides it. */
  default boolean buggify(NodeState node, String point) {
    return false;
  }
}
