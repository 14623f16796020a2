package dev.orrery.internal.engine;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.internal.result.Steps;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The drivers' way to take a {@link Step}: it checks the step's precondition, and applies its
 * effect.
 */
public final class Transitions {
  public final NodeLifecycle lifecycle;

  private final Simulator simulator;
  private final Declarations world;
  private final StepObstacles obstacles;
  final StepEffects effects;

  Transitions(Simulator simulator) {
    this.simulator = simulator;
    this.world = simulator.world;
    this.lifecycle = new NodeLifecycle(simulator);
    this.obstacles = new StepObstacles(simulator);
    this.effects = new StepEffects(simulator, lifecycle);
  }

  /** Takes a step if it is possible, and says whether it was. */
  public boolean attempt(Step step) {
    if (simulator.hasFailed() || obstacle(step) != null) {
      simulator.decisions.supply(null);
      return false;
    }
    take(step);
    return true;
  }

  /** Why a step is not possible now, or null if it is. */
  public @Nullable String obstacle(Step step) {
    for (String name : Steps.nodesOf(step)) {
      if (world.find(name) == null) {
        return "there is no node " + name;
      }
    }
    return obstacles.apply(step);
  }

  public @Nullable String whyUndeliverable(Envelope message) {
    NodeState from = message.channel.from;
    NodeState to = message.channel.to;
    if (simulator.network.fate(message) == Network.Fate.DELIVERED) {
      return null;
    } else if (message.ahead() != null) {
      return "the link keeps order, and " + message.ahead() + " is ahead of it";
    } else if (simulator.network.isCut(from, to, true)) {
      return "the link is clogged";
    }
    return simulator.network.isCut(from, to, false) ? "the link is cut" : whyNotRunning(to);
  }

  public static @Nullable String whyNotRunning(NodeState nodeState) {
    return nodeState.isRunning()
        ? null
        : nodeState.name() + (nodeState.up ? " is paused" : " is down");
  }

  /** The message in flight that has this link and number, whatever its type. */
  public @Nullable Envelope find(MessageId id) {
    Channel channel = simulator.network.channel(world.node(id.from()), world.node(id.to()));
    Envelope message = channel.oldest;
    while (message != null && message.number() != id.number()) {
      message = message.later;
    }
    return message;
  }

  /** Takes a step that is possible. */
  public void take(Step step) {
    effects.apply(step);
  }

  /** Takes a step of this kind on this message, whichever message the step names. */
  public void take(Step.OnMessage kind, Envelope message) {
    if (kind instanceof Step.Deliver) {
      simulator.deliver(message);
    } else if (kind instanceof Step.Drop) {
      simulator.drop(message);
    } else {
      simulator.duplicate(message);
    }
  }

  /** Runs a script's code on a node that is running. */
  @SuppressWarnings("unchecked") // the script holds a reference of the node's type
  public <M, N extends Node<M>> void call(
      NodeState nodeState, String label, BiConsumer<N, Context<M>> body) {
    simulator.take(
        new Step.Scripted(nodeState.name(), label),
        () ->
            simulator.run(
                nodeState,
                participant ->
                    body.accept((N) participant.state(), (Context<M>) nodeState.context)));
  }
}
