package dev.orrery;

import java.util.List;
import java.util.function.Predicate;

/**
 * Declared nodes of one type. The queries are for properties and scripts, and cover the members
 * that are up, paused ones included.
 *
 * @param <N> the nodes' class
 */
public interface NodeGroup<N> extends Addresses {
  /** Every member, up or not. */
  List<NodeRef<N>> members();

  /** The member at an index from zero. */
  default NodeRef<N> get(int index) {
    return members().get(index);
  }

  /** The member with this id. */
  default NodeRef<N> get(NodeId id) {
    int index = ids().indexOf(id);
    if (index < 0) {
      throw new IllegalArgumentException(id + " is not one of " + ids());
    }
    return get(index);
  }

  /** The states of the members that are up. */
  default List<N> states() {
    return members().stream().filter(NodeRef::isUp).map(NodeRef::state).toList();
  }

  /** The states of the members that are up and not {@link Fault#lostForGood() lost for good}. */
  default List<N> survivors() {
    return members().stream().filter(m -> m.isUp() && !m.isLost()).map(NodeRef::state).toList();
  }

  /** How many members that are up meet a condition. */
  default int count(Predicate<? super N> condition) {
    int count = 0;
    List<NodeRef<N>> members = members();
    for (int i = 0; i < members.size(); i++) {
      NodeRef<N> member = members.get(i);
      if (member.isUp() && condition.test(member.state())) {
        count++;
      }
    }
    return count;
  }

  /** Whether some member that is up meets a condition. */
  default boolean any(Predicate<? super N> condition) {
    List<NodeRef<N>> members = members();
    for (int i = 0; i < members.size(); i++) {
      NodeRef<N> member = members.get(i);
      if (member.isUp() && condition.test(member.state())) {
        return true;
      }
    }
    return false;
  }

  /** Whether every member that is up meets a condition. */
  default boolean all(Predicate<? super N> condition) {
    return !any(condition.negate());
  }
}
