package dev.orrery.internal.search.run;

import java.time.Duration;

/**
 * How long a system works when no fault strikes, as far as runs have shown.
 *
 * @param lastWork the time of its last work
 * @param watchedUntil the time until which it was seen to do no more
 */
public record WorkingTime(long lastWork, long watchedUntil) {
  /** Nothing is known. */
  public static final WorkingTime UNKNOWN = new WorkingTime(-1, -1);

  /** A shorter silence may be the pause between two requests. */
  private static final long LEAST_SILENCE = Duration.ofSeconds(2).toNanos();

  private static final int SILENCE_TO_WORK = 10;

  /** That of a system which has nothing more to do. */
  static WorkingTime endedAt(long lastWork) {
    return new WorkingTime(lastWork, Long.MAX_VALUE);
  }

  /** With what another run has shown. */
  public WorkingTime plus(WorkingTime other) {
    return new WorkingTime(
        Math.max(lastWork, other.lastWork), Math.max(watchedUntil, other.watchedUntil));
  }

  /** Whether the work seems to be over by {@link #lastWork}. */
  public boolean hasEnd() {
    return lastWork >= 0
        && watchedUntil - lastWork >= Math.max(LEAST_SILENCE, SILENCE_TO_WORK * lastWork);
  }
}
