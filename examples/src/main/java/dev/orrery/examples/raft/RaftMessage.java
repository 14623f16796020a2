package dev.orrery.examples.raft;

import java.util.List;

/** What Raft nodes say to each other. */
public sealed interface RaftMessage {
  /** The sender's current term, except in a {@link Nack}. */
  int term();

  /** Entries, all of one term, that follow the given one. Without entries it is a heartbeat. */
  record Append(int term, int prevIndex, int prevTerm, List<LogEntry> entries, int commit)
      implements RaftMessage {
    /** The index up to which a follower that accepts this is known to match the leader. */
    public int endIndex() {
      return prevIndex + entries.size();
    }
  }

  /** The sender's log matches the leader's up to this index. */
  record Ack(int term, int index) implements RaftMessage {}

  /**
   * Rejects an {@link Append}, and hints where the logs may agree. After a conflict the term is
   * that of the sender's entry at the index; otherwise it is the sender's current term.
   */
  record Nack(int term, int index) implements RaftMessage {}

  /** Asks whether the sender could win, given its last signature. The term is not yet raised. */
  record PreVoteRequest(int term, int signatureIndex, int signatureTerm) implements RaftMessage {}

  /** Answers a {@link PreVoteRequest}, and promises nothing. */
  record PreVoteReply(int term, boolean granted) implements RaftMessage {}

  /** Asks for a vote, given the sender's last signature. */
  record VoteRequest(int term, int signatureIndex, int signatureTerm) implements RaftMessage {}

  /** Answers a {@link VoteRequest}. */
  record VoteReply(int term, boolean granted) implements RaftMessage {}

  /** A leader asks the receiver to stand for election at once. */
  record Nominate(int term) implements RaftMessage {}
}
