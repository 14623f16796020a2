package dev.orrery.protocols;

import static java.util.Objects.requireNonNull;

import dev.orrery.NodeId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The nodes of a system and its one-way channels. Every node can reach every other. Immutable. */
public final class Topology {
  private final List<NodeId> nodes;
  private final Map<NodeId, List<NodeId>> outgoing = new HashMap<>();
  private final Map<NodeId, List<NodeId>> incoming = new HashMap<>();

  private Topology(Map<NodeId, ? extends Collection<NodeId>> channels) {
    nodes = List.copyOf(new TreeSet<>(channels.keySet()));
    if (nodes.isEmpty()) {
      throw new IllegalArgumentException("a topology needs at least one node");
    }
    nodes.forEach(node -> incoming.put(node, new ArrayList<>()));
    for (NodeId from : nodes) {
      outgoing.put(from, List.copyOf(new TreeSet<>(requireNonNull(channels.get(from)))));
      outgoing(from).forEach(to -> incoming(to).add(from));
    }
    incoming.replaceAll((node, senders) -> List.copyOf(senders));
    NodeId first = nodes.get(0);
    Set<NodeId> reached = search(first, outgoing).keySet();
    Set<NodeId> reaching = search(first, incoming).keySet();
    for (NodeId node : nodes) {
      if (!reached.contains(node) || !reaching.contains(node)) {
        throw new IllegalArgumentException(
            "a snapshot needs a path between any two nodes, and there is none from "
                + (reached.contains(node) ? node + " to " + first : first + " to " + node));
      }
    }
  }

  /**
   * For each node, those that it has a channel to. A node that sends to itself lists itself.
   *
   * @throws IllegalArgumentException if the topology is not strongly connected
   */
  public static Topology of(Map<NodeId, ? extends Collection<NodeId>> channels) {
    return new Topology(channels);
  }

  /** A channel from each node to each other. */
  public static Topology complete(List<NodeId> nodes) {
    return ring(nodes, nodes.size());
  }

  /** A channel from each node to the {@code reach} that follow it, going round at the end. */
  public static Topology ring(List<NodeId> nodes, int reach) {
    Map<NodeId, List<NodeId>> channels = new HashMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      List<NodeId> next = new ArrayList<>();
      for (int step = 1; step <= reach && step < nodes.size(); step++) {
        next.add(nodes.get((i + step) % nodes.size()));
      }
      channels.put(nodes.get(i), next);
    }
    return new Topology(channels);
  }

  /** Every node, sorted by name. */
  public List<NodeId> nodes() {
    return nodes;
  }

  /** The nodes that this one has a channel to. */
  public List<NodeId> outgoing(NodeId node) {
    return neighbours(node, outgoing);
  }

  /** The nodes that have a channel to this one. */
  public List<NodeId> incoming(NodeId node) {
    return neighbours(node, incoming);
  }

  /** The first step of a shortest path between two different nodes. */
  NodeId nextHop(NodeId from, NodeId to) {
    return outgoing(from).contains(to) ? to : requireNonNull(search(to, incoming).get(from));
  }

  /** Each node that a breadth-first search reaches, with the node that it was reached from. */
  private static Map<NodeId, NodeId> search(NodeId start, Map<NodeId, List<NodeId>> edges) {
    Map<NodeId, NodeId> parents = new HashMap<>(Map.of(start, start));
    Deque<NodeId> frontier = new ArrayDeque<>(List.of(start));
    for (NodeId node = frontier.poll(); node != null; node = frontier.poll()) {
      for (NodeId next : neighbours(node, edges)) {
        if (parents.putIfAbsent(next, node) == null) {
          frontier.add(next);
        }
      }
    }
    return parents;
  }

  private static List<NodeId> neighbours(NodeId node, Map<NodeId, List<NodeId>> edges) {
    List<NodeId> found = edges.get(node);
    if (found == null) {
      throw new IllegalArgumentException(node + " is not a node of the topology");
    }
    return found;
  }
}
