package dev.orrery.internal.search.explore;

import dev.orrery.internal.util.values.Text;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The time and memory that a search may use, and why it was stopped if it was. */
final class ResourceBudget {
  static final String MEMORY = "memory ran out";

  /** The shares of the long-lived heap at which to collect, and at which to give up after that. */
  private static final double COLLECT_ABOVE = 0.85;

  private static final double STOP_ABOVE = 0.75;

  private final List<MemoryPoolMXBean> pools =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();
  private final long started;
  private final Explorer.ExploreOptions settings;
  private volatile @Nullable String stopReason;
  private volatile boolean extended;
  private volatile boolean reachedDepth;

  /**
   * @param started the reading of {@link System#nanoTime()} from which time counts
   */
  ResourceBudget(Explorer.ExploreOptions settings, long started) {
    this.settings = settings;
    this.started = started;
  }

  /** Whether the search must stop. It is cheap enough to ask at every state. */
  boolean isExhausted() {
    return stopReason != null;
  }

  @Nullable String stopReason() {
    return stopReason;
  }

  boolean ranOutOfTime() {
    return timeUp().equals(stopReason);
  }

  /** Whether the limit on depth stopped the search, which leaves time and memory for another. */
  boolean reachedDepth() {
    return reachedDepth;
  }

  synchronized void stopAtDepth(int depth) {
    reachedDepth = stopReason == null;
    stop("there are states beyond depth " + Text.count(depth));
  }

  synchronized void stop(String why) {
    if (stopReason == null) {
      stopReason = why;
    }
  }

  /**
   * Lets a failure that has been seen be traced, whatever has stopped the search. Only memory
   * limits that.
   */
  void extendFor(Runnable tracing) {
    String before = stopReason;
    extended = true;
    stopReason = null;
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
    } else if (heapShare() > COLLECT_ABOVE) {
      System.gc();
      if (heapShare() > STOP_ABOVE) {
        stop(MEMORY);
      }
    }
  }

  private String timeUp() {
    return "its " + Text.duration(settings.nanos()) + " ran out";
  }

  private double heapShare() {
    double delta = 0;
    for (MemoryPoolMXBean pool : pools) {
      MemoryUsage usage = pool.getUsage();
      delta =
          Math.max(
              delta,
              (double) usage.getUsed()
                  / (usage.getMax() > 0 ? usage.getMax() : Runtime.getRuntime().maxMemory()));
    }
    return delta;
  }
}
