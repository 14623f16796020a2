package dev.orrery.internal.engine;

/**
 * One choice that was made in a run.
 *
 * @param bound the value lies below this; 0 if it may be any number
 */
public record Decision(Key key, long bound, long value) {
  /**
   * Names a decision, in a way that no decision of another participant or purpose can shift.
   *
   * @param participant its name, or {@link DecisionSource#WORLD}
   * @param purpose such as {@code latency} or {@code thread}
   * @param index counts those of the participant and purpose, from 0
   */
  public record Key(String participant, String purpose, long index) {}
}
