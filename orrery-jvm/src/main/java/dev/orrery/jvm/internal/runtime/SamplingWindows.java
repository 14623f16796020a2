package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.util.values.Rng;

/**
 * Decides when one life's accesses are watched. Watching costs many times what an access does, so
 * it is paid for from a credit that covers a small program whole, and of a large one a share.
 */
final class SamplingWindows {
  private static final long USUAL_CREDIT = 1 << 10;
  private static final long THOROUGH_CREDIT = 1 << 15;

  /** A host that is alone is there for its threads. */
  private static final long CREDIT_ALONE = 1 << 17;

  private static final long CREDIT_FOR_A_THREAD = 32;
  private static final int USUAL_WORK_FOR_A_CREDIT = 512;
  private static final int THOROUGH_WORK_FOR_A_CREDIT = 16;
  private static final long LEAST_WINDOW = 256;
  private static final long LONGEST_WINDOW = 1 << 20;

  /** How far windows are drawn out, in all, for threads that go on reading a stale value. */
  private static final long MOST_EXTENSION = 20_000_000;

  private final Rng random;
  private final boolean alone;
  private boolean thorough;
  private long credit;
  private long workCredited;
  private long needed = LEAST_WINDOW;
  private long left;
  private long extended;
  private int opened;

  SamplingWindows(Rng random, boolean alone) {
    this.random = random;
    this.alone = alone;
    this.credit = alone ? CREDIT_ALONE : USUAL_CREDIT;
  }

  void beThorough() {
    if (!thorough) {
      thorough = true;
      credit += alone ? 4 * CREDIT_ALONE : THOROUGH_CREDIT;
    }
  }

  void threadStarted() {
    credit += CREDIT_FOR_A_THREAD;
  }

  /**
   * Opens a window if that can be afforded, and says whether it did.
   *
   * @param work all that the life has done so far
   * @param atRace whether a thread has come to a known race, which is worth even a short window
   */
  boolean open(long work, boolean atRace) {
    int price = thorough ? THOROUGH_WORK_FOR_A_CREDIT : USUAL_WORK_FOR_A_CREDIT;
    long earned = (work - workCredited) / price;
    workCredited += earned * price;
    credit += earned;
    if (credit < (atRace ? LEAST_WINDOW : needed)) {
      return false;
    }
    // What is kept back lets a later wake-up be seen, though a thread that spins uses this up.
    left = Math.min(LONGEST_WINDOW, credit - credit / 4);
    credit -= left;
    needed =
        ++opened < 3 && alone
            ? LEAST_WINDOW
            : random.logUniform(2 * LEAST_WINDOW, 32 * LEAST_WINDOW);
    return true;
  }

  void openAtAnyCost() {
    left = LONGEST_WINDOW;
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
