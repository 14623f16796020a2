package dev.orrery.protocols;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;

/**
 * A node whose state {@link Snapshots} can record.
 *
 * @param <S> its state
 * @param <M> its messages
 */
public interface Recordable<S, M> extends Node<M> {
  /** Its state now. The layer copies it at once, so it may share the node's collections. */
  S state();

  /**
   * Takes up a recorded state, just before {@link #onStart}. Timers are not recorded, so set them
   * again there.
   */
  void restore(S state);

  /**
   * Whether the node is part-way through something that spans several events, and must not be
   * recorded. A snapshot waits for the section to end. So do the messages that arrive behind its
   * marker, which were sent after their sender's cut; all others are delivered as usual.
   */
  default boolean inCriticalSection() {
    return false;
  }

  /**
   * Whether a message must be delivered even behind a marker, because the critical section cannot
   * end without it. No consistent cut then exists at the section's end, so the snapshots that were
   * waiting become incomplete. It is asked once, when such a message arrives.
   */
  default boolean cannotWait(NodeId from, M message) {
    return false;
  }

  /** Called on the node that started a snapshot, once it is whole and stored. */
  default void onSnapshot(Context<M> context, Snapshot<S, M> snapshot) {}

  /** Called on the node that started a snapshot, when it will never be whole. */
  default void onIncomplete(Context<M> context, SnapshotId id, String reason) {}
}
