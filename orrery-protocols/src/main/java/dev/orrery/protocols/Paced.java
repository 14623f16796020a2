package dev.orrery.protocols;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;

/**
 * A node that waits for room before it sends; see {@link Reliable#hasRoom}.
 *
 * @param <M> its messages
 */
public interface Paced<M> extends Node<M> {
  /** Called when the window to a peer was full and has room again. */
  void onRoom(Context<M> context, NodeId to);
}
