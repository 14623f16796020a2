package dev.orrery;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * Declared nodes of one type. The queries are for properties and scripts, and cover the members
 * that are {@linkplain NodeRef#isPresent() present}: those that are up, paused or not, and hosts
 * that have ended by themselves.
 *
 * <pre>{@code
 * world.eventually("everyone has a receipt", () -> customers.all(Customer::isIdle));
 * }</pre>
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

  /** The states of the members that are present. */
  default List<N> states() {
    // Properties ask at every step, and a stream would cost several times as much.
    List<N> states = new ArrayList<>();
    for (NodeRef<N> member : members()) {
      if (member.isPresent()) {
        states.add(member.state());
      }
    }
    return Collections.unmodifiableList(states);
  }

  /**
   * The states of the members that are present and not {@link Fault#lostForGood() lost for good}.
   */
  default List<N> survivors() {
    return members().stream()
        .filter(m -> m.isPresent() && !m.isLost())
        .map(NodeRef::state)
        .toList();
  }

  /** How many members that are present meet a condition. */
  default int count(Predicate<? super N> condition) {
    int count = 0;
    List<NodeRef<N>> members = members();
    for (int i = 0; i < members.size(); i++) {
      NodeRef<N> member = members.get(i);
      if (member.isPresent() && condition.test(member.state())) {
        count++;
      }
    }
    return count;
  }

  /** Whether some member that is present meets a condition. */
  default boolean any(Predicate<? super N> condition) {
    List<NodeRef<N>> members = members();
    for (int i = 0; i < members.size(); i++) {
      NodeRef<N> member = members.get(i);
      if (member.isPresent() && condition.test(member.state())) {
        return true;
      }
    }
    return false;
  }

  /** Whether every member that is present meets a condition. */
  default boolean all(Predicate<? super N> condition) {
    return !any(condition.negate());
  }
}
