package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import java.util.stream.IntStream;

/** A directed graph of numbered nodes and edges, whose latest edges can be taken back. */
final class Digraph {
  private final int[] firstOut;
  private final Ints nextOut;
  private final Ints sources;
  private final Ints targets;

  /** Only a search for an order walks backwards, so these are filled in on demand. */
  private int[] firstIn = {};

  private final Ints nextIn = new Ints();

  Digraph(int nodes, int expectedEdges) {
    firstOut = Ints.none(nodes);
    nextOut = new Ints(expectedEdges);
    sources = new Ints(expectedEdges);
    targets = new Ints(expectedEdges);
  }

  void add(int source, int target) {
    int edge = edges();
    nextOut.add(firstOut[source]);
    firstOut[source] = edge;
    sources.add(source);
    targets.add(target);
    if (firstIn.length > 0) {
      linkIn(edge);
    }
  }

  /** Lets edges be followed backwards and be removed, from now on. */
  void indexIncoming() {
    firstIn = Ints.none(nodes());
    for (int edge = 0; edge < edges(); edge++) {
      linkIn(edge);
    }
  }

  private void linkIn(int edge) {
    nextIn.add(firstIn[target(edge)]);
    firstIn[target(edge)] = edge;
  }

  void removeLast() {
    firstOut[sources.removeLast()] = nextOut.removeLast();
    firstIn[targets.removeLast()] = nextIn.removeLast();
  }

  int nodes() {
    return firstOut.length;
  }

  int edges() {
    return targets.size();
  }

  int source(int edge) {
    return sources.get(edge);
  }

  int target(int edge) {
    return targets.get(edge);
  }

  int firstOut(int node) {
    return firstOut[node];
  }

  int nextOut(int edge) {
    return nextOut.get(edge);
  }

  int firstIn(int node) {
    return firstIn[node];
  }

  int nextIn(int edge) {
    return nextIn.get(edge);
  }

  boolean isAcyclic() {
    return IntStream.of(components()).allMatch(component -> component == NONE);
  }

  /**
   * For each node, a number that it shares with the nodes on cycles through it; none if it is on no
   * cycle. This is Tarjan's algorithm, without recursion.
   */
  int[] components() {
    int[] component = Ints.none(nodes());
    int[] number = new int[nodes()];
    int[] low = new int[nodes()];
    int[] cursor = firstOut.clone();
    Ints path = new Ints();
    Ints waiting = new Ints();
    int count = 0;
    for (int root = 0; root < nodes(); root++) {
      if (number[root] == 0) {
        path.add(root);
      }
      while (!path.isEmpty()) {
        int node = path.last();
        if (number[node] == 0) {
          low[node] = number[node] = ++count;
          waiting.add(node);
        }
        int edge = cursor[node];
        if (edge == NONE) {
          path.removeLast();
          if (low[node] == number[node]) {
            close(node, waiting, component, low);
          }
        } else if (number[target(edge)] == 0) {
          path.add(target(edge));
        } else {
          low[node] = Math.min(low[node], low[target(edge)]);
          cursor[node] = nextOut(edge);
        }
      }
    }
    return component;
  }

  private static void close(int root, Ints waiting, int[] component, int[] low) {
    int name = waiting.last() == root ? NONE : root;
    int member;
    do {
      member = waiting.removeLast();
      component[member] = name;
      low[member] = Integer.MAX_VALUE;
    } while (member != root);
  }
}
