package dev.orrery.internal.simulate;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes one shard's harvests as they come, and gives them back in the order of their blocks. */
final class InOrder {
  private final SortedMap<Long, Harvest> waiting = new TreeMap<>();
  private final int stride;
  private long next;

  InOrder(Campaign.Shard shard) {
    this.next = shard.firstBlock();
    this.stride = shard.of();
  }

  /** A block that was cut short may come again. */
  void put(Harvest harvest) {
    if (!isWhole(harvest.block())) {
      waiting.put(harvest.block(), harvest);
    }
  }

  boolean isWhole(long block) {
    Harvest harvest = waiting.get(block);
    return block < next || (harvest != null && !harvest.cutShort());
  }

  /** The next harvest, if it has come and is whole. */
  @Nullable Harvest poll() {
    if (!isWhole(next)) {
      return null;
    }
    Harvest harvest = waiting.remove(next);
    next += stride;
    return harvest;
  }

  /**
   * What else counts once no more will come. That is only the unbroken stretch of runs, so that the
   * same number of runs gives the same hash; but a failure beyond it is still real.
   */
  List<Harvest> rest() {
    return waiting.values().stream()
        .filter(harvest -> harvest.block() == next || !harvest.causes().isEmpty())
        .toList();
  }
}
