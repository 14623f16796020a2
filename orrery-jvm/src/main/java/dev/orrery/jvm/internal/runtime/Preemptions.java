package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;

/**
 * The points at which one life of a host switches its running thread out. Each life draws whether
 * they are dense or rare.
 */
final class Preemptions {
  private static final int DENSE_GAPS = 100;
  private static final int WIDEST_BITS = 14;
  private static final long SHORTEST_STALL = 10_000;
  private static final long STALL_ALLOWANCE = 20_000_000;

  /** Stalls take at most one part in this many of the time, beyond the allowance. */
  private static final int STALL_SHARE = 50;

  private final DecisionStream random;
  private final int gapBits;
  private final int stallBits;

  private long gaps;
  private long stalled;

  Preemptions(DecisionStream random) {
    this.random = random;

    this.gapBits = 5 + random.nextInt(12);
    this.stallBits = random.nextBoolean() ? 0 : 1 + random.nextInt(10);
  }

  /**
   * The work before the next forced switch. Each order of magnitude is as likely as another. Once a
   * life has had many switches the range widens, so that they come in bursts and cost little.
   */
  int gap() {
    return random.nextInt(8 << random.nextInt(++gaps > DENSE_GAPS ? WIDEST_BITS : gapBits));
  }

  /**
   * How long a thread that is being switched out stays off the processor, often not at all. Code
   * takes no simulated time, so without this no packet or timer could land in the middle of a task.
   */
  long stall(long uptime) {
    if (stallBits == 0
        || stalled > STALL_ALLOWANCE + uptime / STALL_SHARE
        || random.nextInt(4) > 0) {
      return 0;
    }
    long stall = 1 + random.nextLong(SHORTEST_STALL << random.nextInt(stallBits + 1));
    stalled += stall;
    return stall;
  }
}
