package dev.orrery.examples.routes;

import dev.orrery.Messages;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.World;
import java.util.ArrayList;
import java.util.List;

/** The whole network at one moment, as properties and timer rules see it. */
record Mesh(World world, Topology topology, NodeRef<Publisher> publisher, NodeGroup<Relay> relays) {
  Relay relay(int number) {
    return relays.get(number - 1).state();
  }

  /** Whether the connection of this hop has closed, even if a later one has opened since. */
  boolean isClosed(Hop hop) {
    Neighbour link = relay(hop.node()).neighbour(hop.from());
    return !link.isOpen() || link.generation() != hop.generation();
  }

  boolean isStale(Route path) {
    return path.any(this::isClosed);
  }

  /** How often connections have closed or reopened. */
  int connectionChanges() {
    int changes = 0;
    for (Topology.Edge edge : topology.edges) {
      Neighbour link = relay(edge.b()).neighbour(edge.a());
      changes += 2 * link.generation() + (link.isOpen() ? 0 : 1);
    }
    return changes;
  }

  boolean hasQueued(int from, int to) {
    return world.inFlight().stream().anyMatch(Messages.link(Topology.id(from), Topology.id(to)));
  }

  boolean isQuiet() {
    return world.inFlight().isEmpty()
        && relays.ids().stream().allMatch(id -> world.timers(id).isEmpty());
  }

  /** The nodes that open connections join to the publisher. */
  List<Integer> reachable() {
    List<Integer> found = new ArrayList<>(List.of(Topology.PUBLISHER));
    for (int i = 0; i < found.size(); i++) {
      int node = found.get(i);
      for (int other : topology.neighbours(node)) {
        if (!found.contains(other) && world.isConnected(Topology.id(node), Topology.id(other))) {
          found.add(other);
        }
      }
    }
    return found;
  }
}
