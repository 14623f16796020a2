package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import java.util.List;
import java.util.TreeSet;

/** One entry of the replicated log. As text each begins with its term: {@code 2:sig}. */
public sealed interface LogEntry {
  /** The term of the leader that created it. */
  int term();

  /** A client's write. */
  record Data(int term, Payload payload) implements LogEntry {
    @Override
    public String toString() {
      return term + ":'" + payload + "'";
    }
  }

  /**
   * Seals all that precedes it. Only signatures are committed, and only they count in elections.
   */
  record Signature(int term) implements LogEntry {
    @Override
    public String toString() {
      return term + ":sig";
    }
  }

  /** The full set of members from here on. */
  record Reconfiguration(int term, List<NodeId> members) implements LogEntry {
    public Reconfiguration {
      members = List.copyOf(new TreeSet<>(members));
    }

    @Override
    public String toString() {
      return term + ":members" + members;
    }
  }

  /** Declares that these retired nodes are no longer needed. */
  record Cleanup(int term, List<NodeId> nodes) implements LogEntry {
    public Cleanup {
      nodes = List.copyOf(new TreeSet<>(nodes));
    }

    @Override
    public String toString() {
      return term + ":cleanup" + nodes;
    }
  }
}
