package dev.orrery.check.cut;

import dev.orrery.NodeId;
import dev.orrery.codec.Codec;
import java.util.List;

/**
 * A function that gives an application's state after each event, stated apart from the application.
 * The logs name the class, which needs a constructor without arguments and must keep no state.
 *
 * @param <S> a node's state
 * @param <M> the messages
 */
public interface Transition<S, M> {
  /** Reads the logged states. */
  Codec<S> states();

  /** Reads the logged messages. */
  Codec<M> messages();

  /** The state after a message is sent. */
  S sent(S state, NodeId to, M message);

  /** The state after a message is received. */
  S received(S state, NodeId from, M message);

  /** The kinds of the application's own events that change its state. Others are skipped. */
  default List<Class<? extends Record>> events() {
    return List.of();
  }

  /** The state after one of those {@link #events()} is emitted. */
  default S emitted(S state, Record event) {
    return state;
  }
}
