package dev.orrery.internal.campaign;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes one shard's harvests as they come, and gives them back in the order of their blocks. */
final class BlockReorderBuffer {
  private final SortedMap<Long, BlockResult> waiting = new TreeMap<>();
  private final int stride;
  private long next;

  BlockReorderBuffer(Campaign.Shard shard) {
    this.next = shard.firstBlock();
    this.stride = shard.of();
  }

  /** A block that was cut short may come again. */
  void put(BlockResult blockResult) {
    if (!isWhole(blockResult.block())) {
      waiting.put(blockResult.block(), blockResult);
    }
  }

  boolean isWhole(long block) {
    BlockResult blockResult = waiting.get(block);
    return block < next || (blockResult != null && !blockResult.cutShort());
  }

  /** The next harvest, if it has come and is whole. */
  @Nullable BlockResult poll() {
    if (!isWhole(next)) {
      return null;
    }
    BlockResult blockResult = waiting.remove(next);
    next += stride;
    return blockResult;
  }

  /**
   * What else counts once no more will come. That is only the unbroken stretch of runs, so that the
   * same number of runs gives the same hash; but a failure beyond it is still real.
   */
  List<BlockResult> rest() {
    return waiting.values().stream()
        .filter(blockResult -> blockResult.block() == next || !blockResult.causes().isEmpty())
        .toList();
  }
}
