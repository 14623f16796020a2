package dev.orrery.examples.routes;

import dev.orrery.NodeId;
import java.util.List;
import java.util.stream.Stream;

/** The networks that are searched. Node 0 is the publisher. */
enum Topology {
  DIAMOND(1, 1, "0-1 1-2 1-3 2-3"),
  TWICE(1, 2, "0-1 1-2 1-3 2-3"),
  LOOP(0, 3, "0-1 0-2 0-3 1-2:2 1-3 2-3"),
  HOLD_CYCLE(1, 1, "0-1 1-2 1-3 2-4:2 3-4 2-5 3-5:2"),
  DRAIN(0, 1, "0-1 1-2 1-3 2-3");

  /** A link, which costs the same in both directions. */
  record Edge(int a, int b, int cost) {
    boolean touches(int node) {
      return a == node || b == node;
    }

    int across(int node) {
      return a == node ? b : a;
    }
  }

  static final int PUBLISHER = 0;

  /** How often the claims change, unless the user says otherwise. */
  final int claimChanges;

  /** How often a connection closes or reopens, unless the user says otherwise. */
  final int connectionChanges;

  @SuppressWarnings("ImmutableEnumChecker") // an unmodifiable list of records
  final List<Edge> edges;

  Topology(int claimChanges, int connectionChanges, String links) {
    this.claimChanges = claimChanges;
    this.connectionChanges = connectionChanges;
    this.edges = Stream.of(links.split(" ", -1)).map(Topology::edge).toList();
  }

  private static Edge edge(String text) {
    int[] parts = Stream.of(text.split("[-:]", -1)).mapToInt(Integer::parseInt).toArray();
    return new Edge(parts[0], parts[1], parts.length > 2 ? parts[2] : 1);
  }

  static NodeId id(int node) {
    return new NodeId("n" + node);
  }

  static int number(NodeId id) {
    return Integer.parseInt(id.name(), 1, id.name().length(), 10);
  }

  int relays() {
    return edges.stream().mapToInt(Edge::b).max().orElseThrow();
  }

  List<Integer> neighbours(int node) {
    return edges.stream()
        .filter(edge -> edge.touches(node))
        .map(edge -> edge.across(node))
        .sorted()
        .toList();
  }

  int cost(Route route) {
    int cost = 0;
    for (Hop hop : route.hops()) {
      for (Edge edge : edges) {
        cost += edge.touches(hop.node()) && edge.touches(hop.from()) ? edge.cost : 0;
      }
    }
    return cost;
  }
}
