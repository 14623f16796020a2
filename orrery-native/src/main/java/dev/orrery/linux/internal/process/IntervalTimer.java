package dev.orrery.linux.internal.process;

import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * A timer that expires once or again and again, as those of setitimer(2), timer_create(2) and
 * timerfd_create(2) do.
 */
public final class IntervalTimer {
  public final boolean onWallClock;

  private final BooleanSupplier isNoticed;
  private final LongConsumer onExpiry;
  private Deadline due = Deadline.NEVER;
  private long interval;

  /**
   * Creates one that is not set.
   *
   * @param isNoticed whether an expiry now would give the program news, such as a signal that is
   *     not already pending
   * @param onExpiry is told how many expiries there have been
   */
  public IntervalTimer(boolean onWallClock, BooleanSupplier isNoticed, LongConsumer onExpiry) {
    this.isNoticed = isNoticed;
    this.onWallClock = onWallClock;
    this.onExpiry = onExpiry;
  }

  public void set(Deadline first, long nanosBetween) {
    due = first;
    interval = nanosBetween;
  }

  public Deadline due() {
    return due;
  }

  /**
   * When it must wake an idle host. As on Linux, expiries that nobody notices are only counted
   * later.
   */
  public Deadline wakeUp() {
    return due.equals(Deadline.NEVER) || isNoticed.getAsBoolean() ? due : Deadline.NEVER;
  }

  public long interval() {
    return interval;
  }

  /** The nanoseconds until it expires, or 0 if it is not set. */
  public long remaining(GuestClock clock) {
    return due.equals(Deadline.NEVER) ? 0 : Math.max(1, clock.until(due));
  }

  public void expireIfDue(GuestClock clock) {
    if (clock.hasPassed(due)) {
      long count = interval == 0 ? 1 : 1 + (clock.now() - clock.monotonic(due)) / interval;
      due =
          interval == 0
              ? Deadline.NEVER
              : new Deadline(due.nanos() + count * interval, due.onWallClock());
      onExpiry.accept(count);
    }
  }
}
