package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node logs wherever a consensus action takes effect. A change to the disk is logged once it
 * is durable and before any message tells of it. So a crash can leave the node's last change on the
 * disk and out of its events; {@link Started} then shows it.
 */
public sealed interface RaftEvent {
  /** The node's current term, after the event. */
  int term();

  /**
   * The node started, for the first time or again, with this on its disk.
   *
   * @param founders the configuration that it holds at index 0; empty if there is none
   */
  record Started(
      int term, @Nullable NodeId vote, int commit, List<LogEntry> log, List<NodeId> founders)
      implements RaftEvent {}

  /** The node founded a cluster, and leads it without an election. */
  record Founded(int term) implements RaftEvent {}

  /** Its election timer ran out, and it asks for pre-votes. */
  record BecamePreVoteCandidate(int term) implements RaftEvent {}

  /** It raised its term by one and voted for itself. */
  record BecameCandidate(int term) implements RaftEvent {}

  /** It voted for another node. */
  record Voted(int term, NodeId candidate) implements RaftEvent {}

  /** It won an election with these votes. */
  record BecameLeader(int term, List<NodeId> voters) implements RaftEvent {}

  /** It became a follower, in a higher term or in its own, and now holds this vote. */
  record BecameFollower(int term, @Nullable NodeId vote) implements RaftEvent {}

  /** It added entries to its log, the first of them at this index. */
  record Appended(int term, int index, List<LogEntry> entries) implements RaftEvent {}

  /** It removed the entries after this index. */
  record Truncated(int term, int last) implements RaftEvent {}

  /** It raised its commit index. */
  record Committed(int term, int index) implements RaftEvent {}

  /** It committed its own cleanup, and gave up whatever role it had. */
  record Retired(int term) implements RaftEvent {}
}
