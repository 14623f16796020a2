package dev.orrery.protocols;

import dev.orrery.NodeId;

/**
 * A message of a {@link Snapshots} layer. All of it shares one order on each channel.
 *
 * @param <M> the wrapped node's messages
 */
public sealed interface Signal<M> {
  /** A message. The sender's life and the number on the channel identify it in the logs. */
  record Payload<M>(int life, long number, M message) implements Signal<M> {}

  /** Separates what was sent before the sender's cut from what was sent after. */
  record Marker<M>(int life, SnapshotId id) implements Signal<M> {}

  /** Something that is passed from node to node until it reaches a snapshot's initiator. */
  sealed interface Report<M> extends Signal<M> {
    /** The snapshot. */
    SnapshotId id();
  }

  /** A stretch of one node's encoded part, small enough for a datagram. */
  record Piece<M>(SnapshotId id, NodeId node, int index, int count, String text)
      implements Report<M> {}

  /** Says that some node will never send its part. */
  record GaveUp<M>(SnapshotId id, String reason) implements Report<M> {}
}
