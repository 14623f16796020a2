package dev.orrery.internal.search.follow;

import dev.orrery.trace.Trace;

/**
 * The rules of time that a list of steps must keep to.
 *
 * @param timed whether timers and messages have deadlines at all
 * @param allowedDelay how long any message may take, whatever its link's latency
 * @param timerRules whether timers obey the system's {@link dev.orrery.TimerRule}s
 */
public record Timing(boolean timed, long allowedDelay, boolean timerRules) {
  /** That of a simulation. */
  public static final Timing NATURAL = new Timing(true, 0, false);

  public static Timing of(Trace.Header header) {
    return new Timing(header.timed(), header.allowedDelay(), header.driver().equals("explore"));
  }
}
