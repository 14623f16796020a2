package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.ParticipantContext;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Node} as a participant. Each life is a new object from its factory. */
final class NodeParticipant implements Participant {
  private static final Set<Ability> ABILITIES =
      Set.of(Ability.BE_COPIED, Ability.REPLAY_BY_STEPS, Ability.RUN_CHEAPLY);

  private static final ClassValue<Boolean> WATCHES_CONNECTIONS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Stream.of(type.getMethods())
              .filter(method -> List.of("onConnect", "onDisconnect").contains(method.getName()))
              .anyMatch(method -> method.getDeclaringClass() != Node.class);
        }
      };

  private final NodeId id;
  private final Function<NodeId, ? extends Node<?>> factory;
  private final Context<Object> context;

  /** Null while a node that is down has not been asked for its state. */
  private @Nullable Node<?> node;

  /** The object of the latest life, which the next must not be. */
  private @Nullable Node<?> lastStarted;

  NodeParticipant(NodeId id, Function<NodeId, ? extends Node<?>> factory, Context<Object> context) {
    this.id = id;
    this.factory = factory;
    this.context = context;
  }

  @Override
  public Set<Ability> abilities() {
    return ABILITIES;
  }

  /** The node object, or while it is down one that has not started. */
  @Override
  public Node<?> state() {
    if (node == null) {
      node = requireNonNull(factory.apply(id), "a node's factory returned null");
    }
    return node;
  }

  @Override
  public void restore(@Nullable Node<?> copy) {
    node = copy;
  }

  @Override
  public void start(ParticipantContext own) {
    node = null;
    NodeRules.admit(id, state(), lastStarted);
    lastStarted = node;
    handlers().onStart(own);
  }

  @Override
  public void receive(NodeId from, Object message) {
    handlers().onMessage(context, from, message);
  }

  @Override
  public void timerFired(String timer) {
    handlers().onTimer(context, timer);
  }

  @Override
  public void timedOut(Operation operation) {
    handlers().onTimeout(context, operation);
  }

  @Override
  public boolean watchesConnections() {
    return WATCHES_CONNECTIONS.get(state().getClass());
  }

  @Override
  public void disconnected(NodeId peer) {
    handlers().onDisconnect(context, peer);
  }

  @Override
  public void connected(NodeId peer) {
    handlers().onConnect(context, peer);
  }

  @Override
  public void endLife() {
    node = null;
  }

  /** Messages are not typed by receiver, so one of the wrong type fails in its handler. */
  @SuppressWarnings("unchecked")
  private Node<Object> handlers() {
    return (Node<Object>) state();
  }
}
