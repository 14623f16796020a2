package dev.orrery.internal.states;

import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.internal.values.Mix;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One state of one node, and what is known of its future. */
final class Local extends Item {
  private record Identity(NodeId id, @Nullable Node<?> node, long time) {}

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Known(long input, Outcome[] outcomes) {}

  final int index;
  final NodeId name;

  /** Never changed: handlers get a copy. Null while the node is down. */
  final @Nullable Node<?> node;

  final Surroundings surroundings;
  final boolean isUp;
  final boolean isPaused;

  /** The true time. Every node carries it, so that an outcome depends on nothing else. */
  final long time;

  /** What can happen here without a message, once a worker has worked that out. */
  volatile Option @Nullable [] options;

  /** Open addressing, at most half full. A reader that misses an entry merely computes it again. */
  private volatile @Nullable Known[] known = new Known[1];

  private int knownCount;

  Local(int index, NodeId name, @Nullable Node<?> node, Surroundings surroundings, long time) {
    this.index = index;
    this.name = name;
    this.node = node;
    this.surroundings = surroundings;
    this.isUp = surroundings.life.up();
    this.isPaused = surroundings.life.paused();
    this.time = time;
  }

  /**
   * The outcomes of an input that has been met before: a letter or a peer by its id, or a later
   * time.
   */
  Outcome @Nullable [] recall(long input) {
    @Nullable Known[] table = known;
    int mask = table.length - 1;
    for (int i = spread(input) & mask; ; i = (i + 1) & mask) {
      Known entry = table[i];
      if (entry == null || entry.input == input) {
        return entry == null ? null : entry.outcomes;
      }
    }
  }

  synchronized Outcome[] remember(long input, Outcome[] outcomes) {
    Outcome[] first = recall(input);
    if (first != null) {
      return first;
    }
    @Nullable Known[] table = known;
    if (++knownCount * 2 > table.length) {
      table = new Known[table.length * 4];
      for (Known entry : known) {
        if (entry != null) {
          put(table, entry);
        }
      }
    }
    put(table, new Known(input, outcomes));
    known = table;
    return outcomes;
  }

  private static void put(@Nullable Known[] table, Known entry) {
    int i = spread(entry.input) & (table.length - 1);
    while (table[i] != null) {
      i = (i + 1) & (table.length - 1);
    }
    table[i] = entry;
  }

  private static int spread(long input) {
    return (int) ((input * 0x9E3779B97F4A7C15L) >>> 40);
  }

  @Override
  long fingerprint(ToLongFunction<Object> printOf) {
    return Mix.of(
        printOf.applyAsLong(new Identity(name, node, time)), surroundings.fingerprint(printOf));
  }
}
