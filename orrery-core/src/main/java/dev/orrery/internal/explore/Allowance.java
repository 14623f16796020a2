package dev.orrery.internal.explore;

import dev.orrery.internal.values.Text;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The time and memory that a search may use, and why it was stopped if it was. */
final class Allowance {
  static final String MEMORY = "memory ran out";

  /** The shares of the long-lived heap at which to collect, and at which to give up after that. */
  private static final double WORRYING = 0.85;

  private static final double TOO_MUCH = 0.75;

  private final List<MemoryPoolMXBean> pools =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();
  private final long started;
  private final Explorer.Settings settings;
  private volatile @Nullable String cut;
  private volatile boolean extended;
  private volatile boolean reachedDepth;

  /**
   * @param started the reading of {@link System#nanoTime()} from which time counts
   */
  Allowance(Explorer.Settings settings, long started) {
    this.settings = settings;
    this.started = started;
  }

  /** Cheap enough to ask at every state. */
  boolean isSpent() {
    return cut != null;
  }

  @Nullable String cut() {
    return cut;
  }

  boolean ranOutOfTime() {
    return timeUp().equals(cut);
  }

  /** Whether the limit on depth stopped the search, which leaves time and memory for another. */
  boolean reachedDepth() {
    return reachedDepth;
  }

  synchronized void stopAtDepth(int depth) {
    reachedDepth = cut == null;
    stop("there are states beyond depth " + Text.count(depth));
  }

  synchronized void stop(String why) {
    if (cut == null) {
      cut = why;
    }
  }

  /**
   * Lets a failure that has been seen be traced, whatever has stopped the search. Only memory
   * limits that.
   */
  void extendFor(Runnable tracing) {
    String before = cut;
    extended = true;
    cut = null;
    tracing.run();
    extended = false;
    if (before != null) {
      stop(before);
    }
  }

  /**
   * Looks at the clock and the heap. The thread that waits for the workers calls it several times a
   * second.
   */
  void review() {
    if (!extended && settings.interrupted().getAsBoolean()) {
      stop("it was interrupted");
    } else if (!extended && System.nanoTime() - started >= settings.nanos()) {
      stop(timeUp());
    } else if (heapShare() > WORRYING) {
      System.gc();
      if (heapShare() > TOO_MUCH) {
        stop(MEMORY);
      }
    }
  }

  private String timeUp() {
    return "its " + Text.duration(settings.nanos()) + " ran out";
  }

  private double heapShare() {
    double share = 0;
    for (MemoryPoolMXBean pool : pools) {
      MemoryUsage usage = pool.getUsage();
      share =
          Math.max(
              share,
              (double) usage.getUsed()
                  / (usage.getMax() > 0 ? usage.getMax() : Runtime.getRuntime().maxMemory()));
    }
    return share;
  }
}
