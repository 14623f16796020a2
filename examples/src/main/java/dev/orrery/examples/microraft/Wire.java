package dev.orrery.examples.microraft;

import dev.orrery.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MicroRaft's messages, field for field, as records that are the same for every release. The field
 * {@code query} numbers the leader's rounds of reads, and {@code flow} its flow control.
 */
public sealed interface Wire {
  /**
   * A log entry.
   *
   * @param value what it writes, or {@link #NO_WRITE}
   */
  record Entry(long index, int term, int value) {
    /** The value of the entry with which a leader opens its term. */
    public static final int NO_WRITE = 0;
  }

  /** One part of a snapshot. */
  record Chunk(int number, long content) {}

  /** Asks whether the receiver would vote for the sender in this term. */
  record PreVoteRequest(int term, int lastTerm, long lastIndex) implements Wire {}

  /** Answers a {@link PreVoteRequest}. */
  record PreVoteResponse(int term, boolean granted) implements Wire {}

  /** Asks for a vote. A sticky request is refused by those who still hear from a leader. */
  record VoteRequest(int term, int lastTerm, long lastIndex, boolean sticky) implements Wire {}

  /** Answers a {@link VoteRequest}. */
  record VoteResponse(int term, boolean granted) implements Wire {}

  /** Replicates entries, or with none is a heartbeat. */
  record Append(
      int term,
      int prevTerm,
      long prevIndex,
      long commit,
      List<Entry> entries,
      long query,
      long flow)
      implements Wire {}

  /** Says how far the sender's log matches the leader's. */
  record AppendSuccess(int term, long lastIndex, long query, long flow) implements Wire {}

  /** Refuses an {@link Append}. */
  record AppendFailure(int term, long nextIndex, long query, long flow) implements Wire {}

  /** Announces a snapshot and who holds it, or carries one of its chunks. */
  record InstallSnapshot(
      int term,
      boolean fromLeader,
      int snapshotTerm,
      long snapshotIndex,
      int chunks,
      @Nullable Chunk chunk,
      List<NodeId> holders,
      long query,
      long flow)
      implements Wire {}

  /** Asks for a chunk of a snapshot. */
  record InstallSnapshotResponse(int term, long snapshotIndex, int chunk, long query, long flow)
      implements Wire {}
}
