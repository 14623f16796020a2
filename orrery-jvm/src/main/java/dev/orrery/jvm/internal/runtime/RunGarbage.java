package dev.orrery.jvm.internal.runtime;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/**
 * Collects what earlier runs have left in the old generation. Much of a large run lives long enough
 * to be promoted, and the serial collector would grow the heap to its limit before it looked there.
 */
public final class RunGarbage {
  private static final long LEAST_GROWTH = 256L << 20;

  /** Only the old generation has a threshold of usage. */
  private static final List<MemoryPoolMXBean> OLD =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();

  private static long live;

  private RunGarbage() {}

  /** Collects once the old generation has doubled, so the cost is in proportion to the garbage. */
  public static synchronized void collectIfGrown() {
    if (used() - live > Math.max(live, LEAST_GROWTH)) {
      System.gc();
      live = used();
    }
  }

  private static long used() {
    return OLD.stream().mapToLong(pool -> pool.getUsage().getUsed()).sum();
  }
}
