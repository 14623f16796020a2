package dev.orrery.internal.search.explore.states;

import dev.orrery.Node;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Shape;
import dev.orrery.internal.util.values.StateFingerprint;
import dev.orrery.internal.util.values.UnsupportedStateException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Captures the contents of a simulator as interned state components, and refuses what cannot be
 * captured.
 */
final class StateCapture {
  private static final String WHAT_TO_DO =
      ". An exhaustive search must copy and compare every state. Mark a field that does not affect"
          + " behaviour, such as a logger, with @Untracked; take time and chance from the context;"
          + " keep threads and sockets out of nodes";

  private final SearchConfig config;
  private final ComponentTable components;

  StateCapture(SearchConfig config, ComponentTable components) {
    this.config = config;
    this.components = components;
  }

  /** Captures one node, whose object the simulator must not change afterwards. */
  LocalState local(Simulator simulator, NodeState nodeState, boolean restarts) {
    Node<?> node = nodeState.isUp() ? nodeState.node() : null;
    try {
      NodeEnvironment environment =
          components.intern(new NodeEnvironment(config, simulator, nodeState, restarts));
      return components.intern(
          new LocalState(
              nodeState.index,
              nodeState.id(),
              node,
              environment,
              config.isTimed() ? simulator.now() : 0));
    } catch (UnsupportedStateException e) {
      throw refusal(
          "the state of " + nodeState.name(), node == null ? nodeState.operations() : node, e);
    }
  }

  InternedMessage message(Envelope envelope) {
    try {
      return components.intern(new InternedMessage(config, envelope));
    } catch (UnsupportedStateException e) {
      throw refusal("a message from " + envelope.from(), envelope.payload(), e);
    }
  }

  HistoryValues memories(Simulator simulator) {
    HistoryValues memories = new HistoryValues(simulator.properties);
    try {
      return components.intern(memories);
    } catch (UnsupportedStateException e) {
      throw refusal("a history variable", memories.values, e);
    }
  }

  /** The whole state of a simulator, which must not move on. */
  int[] state(Simulator simulator) {
    SuccessorBuffer state = new SuccessorBuffer(config, components, null);
    int[] head = new int[config.messagesAt];
    simulator.world.nodes.forEach(
        nodeState -> head[nodeState.index] = local(simulator, nodeState, false).id);
    int[] used = new int[config.limits.length];
    for (int i = 0; i < simulator.world.actions.size(); i++) {
      if (config.actionCounter(i) != SearchConfig.UNBOUNDED) {
        used[config.actionCounter(i)] = simulator.world.actions.get(i).taken();
      }
    }
    head[config.usageAt] = components.intern(new BoundUsage(used, null)).id;
    head[config.evidenceAt] =
        components.intern(
                new EvidenceState(
                    config,
                    EvidenceState.marksOf(simulator.evidenceLog, config),
                    EvidenceState.eventsOf(simulator.evidenceLog, config)))
            .id;
    head[config.historyAt] = memories(simulator).id;
    state.begin(head, head.length, state.sumOf(head, head.length), -1, simulator.network.size());
    simulator.network.messages().forEach(envelope -> state.send(message(envelope).id));
    state.end();
    return state.get(0);
  }

  /** Refuses a mutable object that is reachable both from a part and from one claimed before. */
  static void claim(String whose, Object part, Set<Object> owned, String sharedWith) {
    try {
      StateFingerprint.claim(part, owned);
    } catch (UnsupportedStateException e) {
      throw new RefusedException(
          whose
              + " shares an object with "
              + sharedWith
              + ": "
              + Shape.of(part).name()
              + e.getMessage()
              + ". No two machines of a real system could. Pass a copy or an immutable value, such"
              + " as List.copyOf gives; or mark a field that does not affect behaviour, such as a"
              + " logger, with @Untracked");
    }
  }

  static Set<Object> nothingOwned() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  private static RefusedException refusal(
      String what, Object root, UnsupportedStateException cause) {
    String path = cause.getMessage();
    try {
      StateFingerprint.of(root);
    } catch (UnsupportedStateException fromRoot) {
      path = Shape.of(root).name() + fromRoot.getMessage();
    }
    return new RefusedException(what + " cannot be captured: " + path + WHAT_TO_DO);
  }
}
