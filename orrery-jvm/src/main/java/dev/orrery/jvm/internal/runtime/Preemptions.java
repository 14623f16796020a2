package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;

/**
 * The chance in one life's schedule: how often its threads are preempted, stalled or woken for no
 * reason. Each life draws whether each of these is dense, rare or absent.
 */
final class Preemptions {
  private static final int DENSE_GAPS = 100;
  private static final int WIDEST_BITS = 14;
  static final long SHORTEST_STALL = 10_000;
  static final long LONGEST_DELAY = 5_000_000;
  private static final long STALL_ALLOWANCE = 20_000_000;

  /** Stalls take at most one part in this many of the time, beyond the allowance. */
  private static final int STALL_SHARE = 50;

  /** Linux's default. */
  private static final long USUAL_SLACK = 50_000;

  /**
   * About so many of the first arrivals at known races are preempted, and later ones ever more
   * rarely.
   */
  private static final int EAGER_RACES = 16;

  /** By how much a timer may be late, so that it can fire together with others. */
  final long timerSlack;

  private final DecisionStream random;
  private final int gapBits;
  private final int stallBits;
  private final boolean wakesSpuriously;
  private final boolean preemptsInitializers;
  private final long salt;
  private long gaps;
  private long stalled;
  private int races;
  private int waits;

  /**
   * Draws a life's style.
   *
   * @param scripted whether a script has started it, whose one run should be an ordinary one
   */
  Preemptions(DecisionStream random, boolean scripted) {
    this.random = random;
    this.gapBits = 5 + random.nextInt(12);
    this.stallBits = random.nextBoolean() ? 0 : 1 + random.nextInt(10);
    this.wakesSpuriously = random.nextInt(8) == 0 && !scripted;
    this.preemptsInitializers = random.nextInt(4) == 0;
    this.salt = random.nextBits();
    // With none, threads that sleep for the same time in different pieces still wake together.
    this.timerSlack = random.nextInt(4) == 0 && !scripted ? 0 : USUAL_SLACK;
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
    if (stallBits == 0 || isStalledEnough(uptime) || random.nextInt(4) > 0) {
      return 0;
    }
    long stall = 2 + random.nextLong(SHORTEST_STALL << random.nextInt(stallBits + 1));
    stalled += stall;
    return stall;
  }

  /** The stall at a delayed place, or 0. It lasts until after another thread has had its turn. */
  long delay(long untilRivalRuns, long uptime) {
    if (isStalledEnough(uptime) || random.nextInt(4) == 0) {
      return 0;
    }
    long stall = untilRivalRuns + timerSlack + (SHORTEST_STALL << random.nextInt(6));
    stalled += stall;
    return stall;
  }

  private boolean isStalledEnough(long uptime) {
    return stalled > STALL_ALLOWANCE + uptime / STALL_SHARE;
  }

  /** The work before the point at which a pause is to begin. */
  int gapToPause() {
    return random.nextInt(2 << random.nextInt(10));
  }

  /** Whether it begins instead just after a reading of the clock, where it does most harm. */
  boolean pausesAfterReading() {
    return random.nextBoolean();
  }

  /** Whether to preempt a thread that has come to a place with a known race. */
  boolean atRace() {
    return random.nextInt(4 * EAGER_RACES + races++) < EAGER_RACES;
  }

  /** Whether a wait returns for no reason. */
  boolean wakesSpuriously() {
    return wakesSpuriously && random.nextInt(8 + waits++) < 3;
  }

  /**
   * After how many switch points a class's initialiser is preempted, or 0. It takes no draw, since
   * a log level or a cache of the JDK can change when a class is initialised.
   */
  int inInitializer(String className) {
    if (!preemptsInitializers) {
      return 0;
    }
    Rng own = new Rng(Mix.of(salt, className));
    return own.nextBoolean() ? 0 : 1 + own.nextInt(2 << own.nextInt(5));
  }
}
