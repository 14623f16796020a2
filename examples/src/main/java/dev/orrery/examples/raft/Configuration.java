package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import java.util.List;
import java.util.function.Predicate;

/** A set of members, in ascending order, and the index of the entry that introduced it. */
public record Configuration(int index, List<NodeId> members) {
  /** Whether more than half of the members of each configuration agree. */
  static boolean isQuorum(List<Configuration> configurations, Predicate<NodeId> agrees) {
    for (Configuration configuration : configurations) {
      if (!configuration.hasMajority(agrees)) {
        return false;
      }
    }
    return true;
  }

  private boolean hasMajority(Predicate<NodeId> condition) {
    int count = 0;
    for (NodeId member : members) {
      if (condition.test(member)) {
        count++;
      }
    }
    return count > members.size() / 2;
  }

  @Override
  public String toString() {
    return members + "@" + index;
  }
}
