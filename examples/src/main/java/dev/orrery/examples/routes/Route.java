package dev.orrery.examples.routes;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A path: the hops from the publisher, whose own path is empty. */
record Route(List<Hop> hops) {
  static final Route ORIGIN = new Route(List.of());

  Route plus(Hop hop) {
    return new Route(Stream.concat(hops.stream(), Stream.of(hop)).toList());
  }

  boolean contains(Hop hop) {
    return hops.contains(hop);
  }

  boolean names(int relay) {
    return any(hop -> hop.node() == relay);
  }

  boolean any(Predicate<Hop> test) {
    for (Hop hop : hops) {
      if (test.test(hop)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the node at the end of this path learnt it from that neighbour. */
  boolean wasLearntFrom(int node) {
    return !hops.isEmpty() && hops.getLast().from() == node;
  }

  boolean isSimple() {
    int seen = 1 << Topology.PUBLISHER;
    for (Hop hop : hops) {
      seen |= 1 << hop.node();
    }
    return Integer.bitCount(seen) == hops.size() + 1;
  }

  @Override
  public String toString() {
    return Topology.PUBLISHER + hops.stream().map(Hop::arrival).collect(Collectors.joining());
  }
}
