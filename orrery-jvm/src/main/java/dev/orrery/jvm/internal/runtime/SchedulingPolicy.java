package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.util.values.Rng;
import java.util.List;

/**
 * How one life of a host chooses among its threads. Each draws its own style: uniformly at random,
 * or by priorities that drop at a few points (PCT), and with switches that are dense or rare.
 */
final class SchedulingPolicy {
  private static final int DENSE_GAPS = 100;
  private static final int WIDEST_BITS = 14;
  private static final long SHORTEST_STALL = 10_000;
  private static final long STALL_ALLOWANCE = 20_000_000;

  /** Stalls take at most one part in this many of the time, beyond the allowance. */
  private static final int STALL_SHARE = 50;

  final boolean byPriority;

  private final Rng random;
  private final int gapBits;
  private final int stallBits;
  private long lowestPriority;
  private long gaps;
  private long stalled;

  SchedulingPolicy(Rng random) {
    this.random = random;
    this.byPriority = random.nextInt(3) == 0;
    this.gapBits = 5 + random.nextInt(12);
    this.stallBits = random.nextBoolean() ? 0 : 1 + random.nextInt(10);
  }

  long firstPriority() {
    return 1 + random.nextLong(Integer.MAX_VALUE);
  }

  void demote(HostThread thread) {
    thread.priority = --lowestPriority;
  }

  /** The index of the thread to run next. */
  int pick(List<HostThread> runnable) {
    if (runnable.size() == 1) {
      return 0;
    } else if (!byPriority) {
      return random.nextInt(runnable.size());
    }
    int best = 0;
    for (int i = 1; i < runnable.size(); i++) {
      best = runnable.get(i).priority > runnable.get(best).priority ? i : best;
    }
    return best;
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
