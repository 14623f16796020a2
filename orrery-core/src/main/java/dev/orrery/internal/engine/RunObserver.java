package dev.orrery.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * Follows a run. A simulator has any number of these, and calls them in the order in which they
 * were added.
 */
public interface RunObserver {
  /** A message has been put in flight, in the middle of a step. */
  default void sent(Envelope message) {}

  /** A participant has changed its disk, in the middle of a step. */
  default void diskChanged(NodeState node) {}

  /** A participant is about to pass a point at which an armed crash could strike. */
  default void passingCrashPoint(NodeState node) {}

  /** A participant has crashed or exited, perhaps in the middle of a step. */
  default void wentDown(NodeState node) {}

  /**
   * A step has ended, and its properties have been checked. The observer may take a step of its
   * own.
   */
  default void stepEnded() {}

  /** The step that has just ended delivered this message. */
  default void delivered(Envelope message) {}

  /** The step that has just ended fired this timer. */
  default void fired(Timer timer) {}

  /** A script has asked for a participant's state, between two steps. */
  default void lookedAt(NodeState node) {}

  /** The same for a history variable. */
  default void recalled(PropertyMonitor.Memory<?> memory) {}

  /** The run has ended, and nothing has failed so far. */
  default void runEnded() {}

  /**
   * A participant has shown something to the test, in the way that a verb such as "prints" says.
   */
  default void showed(NodeState node, String verb, @Nullable Object value) {}
}
