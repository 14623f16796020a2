package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.util.values.Rng;

/**
 * Decides when one life's accesses are watched. Watching costs many times what an access does, so
 * it is paid for from a credit that covers a small program whole, and of a large one a share.
 */
final class WatchWindows {
  private static final long FIRST_CREDIT = 8_192;

  /** A host that is alone is there for its threads, and gets so many times that. */
  private static final int ALONE = 16;

  private static final long LEAST_WINDOW = 1_024;
  private static final long LONGEST_WINDOW = 1 << 20;
  private static final long CREDIT_FOR_A_THREAD = 256;
  private static final int WORK_FOR_A_CREDIT = 128;

  /** How far windows are drawn out, in all, for threads that go on reading a stale value. */
  private static final long MOST_EXTENSION = 20_000_000;

  private final Rng random;
  private long credit;
  private long workCredited;
  private long needed = LEAST_WINDOW;
  private long left;
  private long extended;
  private int opened;

  WatchWindows(Rng random, boolean alone) {
    this.random = random;
    credit = alone ? ALONE * FIRST_CREDIT : FIRST_CREDIT;
    for (int i = 0; i < 4 && random.nextInt(5) == 0; i++) {
      credit *= 4;
    }
  }

  void threadStarted() {
    credit += CREDIT_FOR_A_THREAD;
  }

  /**
   * Opens a window if that can be afforded, and says whether it did.
   *
   * @param work all that the life has done so far
   */
  boolean open(long work, boolean atAnyCost) {
    long earned = (work - workCredited) / WORK_FOR_A_CREDIT;
    workCredited += earned * WORK_FOR_A_CREDIT;
    credit += earned;
    if (atAnyCost) {
      left = LONGEST_WINDOW;
      return true;
    } else if (credit < needed) {
      return false;
    }
    // What is kept back lets a later wake-up be seen, though a thread that spins uses this up.
    left = Math.min(LONGEST_WINDOW, credit - credit / 4);
    credit -= left;
    needed = ++opened < 3 ? LEAST_WINDOW : random.logUniform(LEAST_WINDOW, 16 * LEAST_WINDOW);
    return true;
  }

  /** Counts an access, and says whether the window stays open. */
  boolean spend() {
    return --left > 0;
  }

  void extend() {
    if (left < LEAST_WINDOW && extended < MOST_EXTENSION) {
      extended += LEAST_WINDOW - left;
      left = LEAST_WINDOW;
    }
  }
}
