package dev.orrery.examples.raft;

import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.World;
import dev.orrery.examples.raft.Audit.Replica;
import java.util.List;
import java.util.function.Supplier;

/** Raft's safety properties. */
public enum Safety {
  /** No two nodes ever lead the same term, even at different times. */
  ONE_LEADER_PER_TERM("one leader per term") {
    @Override
    boolean holds(Audit audit, Replica node) {
      return !node.leads() || node.id().equals(audit.leaders().get(node.term()));
    }
  },

  /** Two logs that have the same term at an index are equal up to it. */
  LOG_MATCHING("log matching") {
    @Override
    boolean holds(Audit audit, Replica node) {
      for (Replica other : audit.replicas()) {
        if (other.id().equals(node.id())) {
          break; // Each pair is compared once.
        }
        int index = Math.min(node.log().last(), other.log().last());
        while (node.log().termAt(index) != other.log().termAt(index)) {
          index--;
        }
        if (!node.log().agreesWith(other.log(), index)) {
          return false;
        }
      }
      return true;
    }
  },

  /** A leader holds all that was committed in its term or an earlier one. */
  LEADER_COMPLETENESS("leader completeness") {
    @Override
    boolean holds(Audit audit, Replica node) {
      if (!node.leads()) {
        return true;
      }
      int index = audit.committed().last();
      while (index > 0 && audit.committedIn().get(index - 1) > node.term()) {
        index--;
      }
      return node.log().agreesWith(audit.committed(), index);
    }
  },

  /** What a node has committed is what every node has ever committed at those indices. */
  COMMITTED_NEVER_CHANGES("committed entries never change") {
    @Override
    boolean holds(Audit audit, Replica node) {
      return node.log().agreesWith(audit.committed(), node.commit());
    }
  },

  /** A majority of a node's newest committed configuration holds all that it has committed. */
  COMMITTED_ON_QUORUM("committed entries are on a quorum") {
    @Override
    boolean holds(Audit audit, Replica node) {
      Configuration deciders = node.deciders();
      if (deciders == null) {
        return true;
      }
      int holders = 0;
      for (Replica other : audit.replicas()) {
        if (deciders.members().contains(other.id())
            && other.log().agreesWith(node.log(), node.commit())) {
          holders++;
        }
      }
      return holders > deciders.members().size() / 2;
    }
  };

  private final String property;

  Safety(String property) {
    this.property = property;
  }

  /** Declares them all, for these nodes. */
  public static void declare(World world, NodeGroup<RaftNode> nodes) {
    List<NodeRef<RaftNode>> members = nodes.members();
    Supplier<Audit> audit = world.remember(Audit.START, before -> before.after(members));
    for (Safety safety : values()) {
      world.always(safety.property, () -> !audit.get().broken().contains(safety));
    }
  }

  /** The name under which a violation is reported. */
  public String property() {
    return property;
  }

  /** Whether it holds for one node, judged from the present state alone. */
  public boolean holdsFor(NodeRef<RaftNode> node, NodeGroup<RaftNode> all) {
    return holds(Audit.START.after(all.members()), Replica.of(node));
  }

  abstract boolean holds(Audit audit, Replica node);

  boolean holds(Audit audit) {
    for (Replica node : audit.replicas()) {
      if (!holds(audit, node)) {
        return false;
      }
    }
    return true;
  }
}
