package dev.orrery;

import org.jspecify.annotations.Nullable;

/**
 * A plain object with handlers, which reaches the world only through its {@link Context}. Handlers
 * run one at a time and take no simulated time. An exception that leaves one is a violation.
 *
 * <p>A node's fields are its state. A crash discards the object, and a restart makes a new one.
 *
 * <p>This handler counts each deposit once, and answers every copy:
 *
 * <pre>{@code
 * @Override
 * public void onMessage(Context<Deposit> context, NodeId from, Deposit deposit) {
 *   if (seen.add(deposit)) {
 *     balance++;
 *   }
 *   context.send(from, deposit);
 * }
 * }</pre>
 *
 * @param <M> the messages it sends and receives, typically a sealed interface of records
 */
public interface Node<M> {
  /** Called at the first start, and on a new object at each restart. */
  default void onStart(Context<M> context) {}

  /** Called when a message arrives. */
  void onMessage(Context<M> context, NodeId from, M message);

  /** Called when a timer set with {@link Context#setTimer} fires. */
  default void onTimer(Context<M> context, String timer) {}

  /** Called when an operation of this node has timed out. Its ending is recorded as unknown. */
  default void onTimeout(Context<M> context, Operation operation) {}

  /** Called when the connection of a {@link Link#fifo() FIFO link} closes. */
  default void onDisconnect(Context<M> context, NodeId peer) {}

  /** Called when a closed connection opens again. Connections are open at the start. */
  default void onConnect(Context<M> context, NodeId peer) {}

  /**
   * What traces show as this node's state, or null to show its fields. Override it when the node
   * wraps a large library object. It must change nothing.
   */
  default @Nullable Record view() {
    return null;
  }
}
