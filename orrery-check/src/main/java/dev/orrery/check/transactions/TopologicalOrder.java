package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import java.util.Arrays;

/**
 * An order of a graph's nodes in which every edge leads forward, kept so as edges are added. This
 * is Pearce and Kelly's algorithm, which moves only nodes that lie between the ends of a new edge.
 */
final class TopologicalOrder {
  private final Digraph graph;
  private final int[] position;
  private final int[] visit;
  private final int[] reachedBy;
  private int visits;
  private long work;

  /** Orders a graph that has no cycle: the given nodes in turn, each after all that lead to it. */
  TopologicalOrder(Digraph graph, int[] preferred) {
    this.graph = graph;
    graph.indexIncoming();
    position = Ints.none(graph.nodes());
    visit = new int[graph.nodes()];
    reachedBy = new int[graph.nodes()];
    int[] cursor = new int[graph.nodes()];
    Arrays.setAll(cursor, graph::firstIn);
    Ints path = new Ints();
    int placed = 0;
    for (int i = 0; i < preferred.length + graph.nodes(); i++) {
      path.add(i < preferred.length ? preferred[i] : i - preferred.length);
      while (!path.isEmpty()) {
        int node = path.last();
        int edge = cursor[node];
        if (edge != NONE) {
          cursor[node] = graph.nextIn(edge);
          path.add(graph.source(edge));
        } else if (position[path.removeLast()] == NONE) {
          position[node] = placed++;
        }
      }
    }
  }

  int position(int node) {
    return position[node];
  }

  /** How many edges have been followed. */
  long work() {
    return work;
  }

  /**
   * Makes the graph's latest edge lead forward.
   *
   * @return nothing; or, if that cannot be, the edges of the cycle that it closes, itself first
   */
  int[] admitLatestEdge() {
    int edge = graph.edges() - 1;
    int source = graph.source(edge);
    int target = graph.target(edge);
    if (position[source] < position[target]) {
      return new int[0];
    }
    visits++;
    Ints after = reach(target, source, true);
    if (visit[source] == visits) {
      return cycleClosedBy(edge);
    }
    reorder(reach(source, target, false), after);
    return new int[0];
  }

  /** The nodes that can be reached from one without passing the position of another. */
  private Ints reach(int origin, int limit, boolean forwards) {
    Ints nodes = new Ints();
    nodes.add(origin);
    visit[origin] = visits;
    for (int i = 0; i < nodes.size() && !(forwards && visit[limit] == visits); i++) {
      int edge = forwards ? graph.firstOut(nodes.get(i)) : graph.firstIn(nodes.get(i));
      for (; edge != NONE; edge = forwards ? graph.nextOut(edge) : graph.nextIn(edge)) {
        work++;
        int node = forwards ? graph.target(edge) : graph.source(edge);
        boolean within =
            forwards ? position[node] <= position[limit] : position[node] > position[limit];
        if (within && visit[node] != visits) {
          visit[node] = visits;
          reachedBy[node] = edge;
          nodes.add(node);
        }
      }
    }
    return nodes;
  }

  private int[] cycleClosedBy(int edge) {
    Ints backwards = new Ints();
    for (int node = graph.source(edge);
        node != graph.target(edge);
        node = graph.source(reachedBy[node])) {
      backwards.add(reachedBy[node]);
    }
    backwards.add(edge);
    int[] edges = new int[backwards.size()];
    Arrays.setAll(edges, i -> backwards.get(edges.length - 1 - i));
    return edges;
  }

  /** Deals the positions of both groups out again, those of the first group first. */
  private void reorder(Ints first, Ints second) {
    long[] nodes = new long[first.size() + second.size()];
    int[] places = new int[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      int node = i < first.size() ? first.get(i) : second.get(i - first.size());
      places[i] = position[node];
      nodes[i] = (long) position[node] << 32 | node;
    }
    Arrays.sort(places);
    Arrays.sort(nodes, 0, first.size());
    Arrays.sort(nodes, first.size(), nodes.length);
    for (int i = 0; i < nodes.length; i++) {
      position[(int) nodes[i]] = places[i];
    }
  }
}
