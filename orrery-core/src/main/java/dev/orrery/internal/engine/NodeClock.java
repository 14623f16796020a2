package dev.orrery.internal.engine;

import dev.orrery.internal.util.values.TypeTag;
import java.time.Duration;
import java.time.Instant;

/**
 * A node's two clocks, as a function of true time. Both drift together, as they do when one
 * oscillator drives them. Only the wall clock steps. Immutable.
 *
 * @param since the true time of the last change
 * @param monotonic what the monotonic clock read then
 * @param wallOffset the wall clock less the monotonic one
 * @param ppm how much faster than true time both run, in parts per million
 */
@TypeTag(0x7134901F3B85D7FFL)
public record NodeClock(long since, long monotonic, long wallOffset, long ppm) {
  private static final long MILLION = 1_000_000;
  private static final long START =
      Instant.parse("2030-01-01T00:00:00Z").getEpochSecond() * 1_000_000_000;

  /** Origins differ, so that comparing two nodes' monotonic clocks goes wrong as it really does. */
  static NodeClock ofNode(int index) {
    long origin = Duration.ofHours(index + 1L).toNanos();
    return new NodeClock(0, origin, START - origin, 0);
  }

  public long nanoTime(long now) {
    long elapsed = now - since;
    return monotonic
        + elapsed
        + (ppm == 0
            ? 0
            : elapsed / MILLION * ppm + Math.floorDiv(elapsed % MILLION * ppm, MILLION));
  }

  public Instant wall(long now) {
    return Instant.EPOCH.plusNanos(nanoTime(now) + wallOffset);
  }

  /** The first true time, from now on, at which the monotonic clock reads at least this much. */
  long whenReading(long reading, long now) {
    long ahead = reading - nanoTime(now);
    if (ahead <= 0 || ppm == 0) {
      return now + Math.max(ahead, 0);
    }
    long rate = MILLION + ppm;
    long time = now + Math.max(0, ahead / rate * MILLION + ahead % rate * MILLION / rate - 2);
    while (nanoTime(time) < reading) {
      time++;
    }
    return time;
  }

  NodeClock stepped(long nanos) {
    return new NodeClock(since, monotonic, wallOffset + nanos, ppm);
  }

  NodeClock advanced(long nanos) {
    return new NodeClock(since, monotonic + nanos, wallOffset, ppm);
  }

  NodeClock drifting(long newPpm, long now) {
    return new NodeClock(now, nanoTime(now), wallOffset, newPpm);
  }

  /** After a power loss the monotonic clock starts again from zero. */
  NodeClock rebooted(long now) {
    return new NodeClock(now, 0, nanoTime(now) + wallOffset, ppm);
  }
}
