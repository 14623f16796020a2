package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import org.jspecify.annotations.Nullable;

/**
 * Finds the cycle of a graph that has the fewest dependencies, by a breadth-first search from each
 * transaction that is on one. Whether there is a cycle is always decided; only the search for a
 * shorter one can be cut off.
 */
final class ShortestCycle {
  private static final int SHORTEST_POSSIBLE = 2;
  private static final long BUDGET = 20_000_000;

  /** A cycle, and whether it is known that none is shorter. */
  record Found(Cycle cycle, boolean shortest) {}

  private final SerializationGraph dependencies;
  private final Digraph graph;

  /** The component of each node, and none for one that no cycle is left to pass through. */
  private final int[] component;

  private final int[] incoming;
  private final int[] searchedFrom;
  private final int[] reachedBy;
  private int[] best = {};
  private int bestLength = Integer.MAX_VALUE;
  private long work;

  private ShortestCycle(SerializationGraph dependencies, int[] component) {
    this.dependencies = dependencies;
    this.component = component;
    graph = dependencies.graph;
    incoming = new int[graph.nodes()];
    searchedFrom = Ints.none(graph.nodes());
    reachedBy = new int[graph.nodes()];
    for (int edge = 0; edge < graph.edges(); edge++) {
      if (component[graph.source(edge)] == component[graph.target(edge)]) {
        incoming[graph.target(edge)]++;
      }
    }
  }

  /** Null if the graph has no cycle. */
  static @Nullable Found in(SerializationGraph dependencies) {
    int[] component = dependencies.graph.components();
    for (int name : component) {
      if (name != NONE) {
        return new ShortestCycle(dependencies, component).search();
      }
    }
    return null;
  }

  private Found search() {
    int node = 0;
    for (; node < graph.nodes() && bestLength > SHORTEST_POSSIBLE && work < BUDGET; node++) {
      if (component[node] != NONE && !dependencies.isJunction(node)) {
        searchFrom(node);
        remove(node);
      }
    }
    return new Found(
        dependencies.cycle(best), node == graph.nodes() || bestLength == SHORTEST_POSSIBLE);
  }

  /** Nodes are marked as they leave the queue, since an edge that costs nothing may come later. */
  private void searchFrom(int origin) {
    Ints level = new Ints();
    Ints nextLevel = new Ints();
    searchedFrom[origin] = origin;
    follow(origin, level, nextLevel);
    for (int length = 0;
        length < bestLength && !(level.isEmpty() && nextLevel.isEmpty());
        length++) {
      while (!level.isEmpty()) {
        int edge = level.removeLast();
        int node = graph.target(edge);
        if (node == origin) {
          keep(edge, length);
          return;
        } else if (searchedFrom[node] != origin) {
          searchedFrom[node] = origin;
          reachedBy[node] = edge;
          follow(node, level, nextLevel);
        }
      }
      Ints emptied = level;
      level = nextLevel;
      nextLevel = emptied;
    }
  }

  private void follow(int node, Ints level, Ints nextLevel) {
    for (int edge = graph.firstOut(node); edge != NONE; edge = graph.nextOut(edge)) {
      work++;
      if (component[graph.target(edge)] == component[node]) {
        (dependencies.endsDependency(edge) ? nextLevel : level).add(edge);
      }
    }
  }

  private void keep(int closing, int length) {
    Ints backwards = new Ints();
    backwards.add(closing);
    while (graph.source(backwards.last()) != graph.target(closing)) {
      backwards.add(reachedBy[graph.source(backwards.last())]);
    }
    best = new int[backwards.size()];
    for (int i = 0; i < best.length; i++) {
      best[i] = backwards.removeLast();
    }
    bestLength = length;
  }

  /** Removes a node, and all that only it led to. One huge cycle is thus searched only once. */
  private void remove(int first) {
    int name = component[first];
    Ints removed = new Ints();
    removed.add(first);
    component[first] = NONE;
    while (!removed.isEmpty()) {
      for (int edge = graph.firstOut(removed.removeLast());
          edge != NONE;
          edge = graph.nextOut(edge)) {
        int target = graph.target(edge);
        if (component[target] == name && --incoming[target] == 0) {
          component[target] = NONE;
          removed.add(target);
        }
      }
    }
  }
}
