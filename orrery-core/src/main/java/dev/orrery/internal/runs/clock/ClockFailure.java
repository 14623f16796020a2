package dev.orrery.internal.runs.clock;

import dev.orrery.internal.spi.Failure;

/**
 * A run that failed because of what was done to one clock.
 *
 * @param place identifies the moment to the sweep that found it
 * @param where that moment in words
 */
public record ClockFailure(
    String node, ClockShift shift, int place, String where, Failure failure) {
  /** Such as {@code the wall clock of server steps back by 1s in step 4, between ...}. */
  public String cause() {
    return shift.on(node) + " " + where;
  }

  /** What broke. */
  public String effect() {
    return failure.isViolation() ? failure.property() : "the run itself";
  }
}
