package dev.orrery.internal.engine;

/** How a driver hears of new things that can happen. */
public interface EventScheduler {
  /** Hears nothing. */
  EventScheduler DEAF = new EventScheduler() {};

  default void sent(Envelope message) {}

  default void timerSet(Timer timer) {}

  /** A node crashed or exited, perhaps inside a handler. */
  default void wentDown(NodeState node) {}

  /** Something that had to wait may now be able to go on. */
  default void released() {}

  default void clockRead(NodeState node) {}

  default void diskChanged(NodeState node) {}

  /** Whether a named point misbehaves now, when no recorded draw decides it. */
  default boolean buggify(NodeState node, String point) {
    return false;
  }
}
