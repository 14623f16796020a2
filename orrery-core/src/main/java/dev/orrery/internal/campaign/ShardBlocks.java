package dev.orrery.internal.campaign;

import dev.orrery.internal.exec.OrderedPool;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * One shard's blocks as the tasks of an {@link OrderedPool}. A block that was cut short is not
 * finished: it is dealt again on resumption, and counts only once no more will come.
 */
final class ShardBlocks {
  final OrderedPool<BlockResult> pool;
  private final Campaign.Shard shard;
  private final SortedMap<Long, BlockResult> cutShort = new TreeMap<>();

  /**
   * @param stop whether to hold back the block that would be dealt next
   * @param inOrder takes each whole block once all before it have come
   */
  ShardBlocks(Campaign.Shard shard, LongPredicate stop, Consumer<BlockResult> inOrder) {
    this.shard = shard;
    this.pool =
        new OrderedPool<>(
            Long.MAX_VALUE,
            task -> stop.test(blockOf(task)),
            (task, result) -> {
              inOrder.accept(result);
              return true;
            });
  }

  OptionalLong deal() {
    OptionalLong task = pool.deal();
    return task.isPresent() ? OptionalLong.of(blockOf(task.getAsLong())) : task;
  }

  void put(BlockResult result) {
    if (result.cutShort()) {
      cutShort.put(taskOf(result.block()), result);
    } else {
      pool.finish(taskOf(result.block()), result);
    }
  }

  /** Gives up the blocks after this one. */
  void endAfter(long block) {
    pool.endAt(taskOf(block) + 1);
  }

  boolean isWanted(long block) {
    return pool.isWanted(taskOf(block));
  }

  /**
   * What else counts once no more will come. That is only the unbroken stretch of runs, so that the
   * same number of runs gives the same hash; but a failure beyond it is still real.
   */
  List<BlockResult> rest() {
    long next = pool.accepted();
    SortedMap<Long, BlockResult> rest = new TreeMap<>(cutShort.tailMap(next));
    rest.putAll(pool.waiting());
    return rest.values().stream()
        .filter(result -> result.block() == blockOf(next) || !result.causes().isEmpty())
        .toList();
  }

  private long blockOf(long task) {
    return shard.firstBlock() + task * shard.of();
  }

  private long taskOf(long block) {
    return Math.floorDiv(block - shard.firstBlock(), shard.of());
  }
}
