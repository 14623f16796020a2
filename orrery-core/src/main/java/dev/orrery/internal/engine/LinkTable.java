package dev.orrery.internal.engine;

import dev.orrery.Addresses;
import dev.orrery.Link;
import dev.orrery.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which kind of link joins two nodes. A later declaration prevails. */
public final class LinkTable {
  private static final LinkTiming USUAL = LinkTiming.of(Link.unordered());

  private record Rule(Set<NodeId> from, Set<NodeId> to, LinkTiming wire) {}

  private final List<Rule> rules = new ArrayList<>();
  private LinkTiming others = USUAL;

  LinkTable() {}

  void setAll(Link link) {
    others = LinkTiming.of(link);
  }

  void set(Addresses from, Addresses to, Link link) {
    rules.add(new Rule(Set.copyOf(from.ids()), Set.copyOf(to.ids()), LinkTiming.of(link)));
  }

  /** The nodes that the declarations name. */
  Stream<NodeId> named() {
    return rules.stream().flatMap(rule -> Stream.concat(rule.from.stream(), rule.to.stream()));
  }

  public LinkTiming between(NodeState from, NodeState to) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if (rule.from.contains(from.id()) && rule.to.contains(to.id())) {
        return rule.wire;
      }
    }
    return others;
  }

  /** Every kind of link that has been declared. */
  public List<LinkTiming> all() {
    return Stream.concat(Stream.of(others), rules.stream().map(Rule::wire)).toList();
  }
}
