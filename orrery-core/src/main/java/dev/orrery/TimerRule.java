package dev.orrery;

/** A condition on the firing of a timer in an exhaustive search, which has no clock. */
@FunctionalInterface
public interface TimerRule {
  /** Whether the timer must wait for this message, which is in flight. */
  boolean waitsFor(NodeId owner, String timer, Message inFlight);

  /** The timer may fire at any moment. This is the default. */
  static TimerRule anyTime() {
    return (owner, timer, inFlight) -> false;
  }

  /** The timer may fire only when nothing is in flight. */
  static TimerRule whenQuiet() {
    return (owner, timer, inFlight) -> true;
  }
}
