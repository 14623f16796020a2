package dev.orrery.internal.engine;

import dev.orrery.Action;
import dev.orrery.Context;
import dev.orrery.Node;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** A declared action. */
public final class ActionRule<N> implements Action<N> {
  public final String name;
  public final List<NodeState> nodes;

  /** The mean time between attempts, or zero to leave it to the driver. */
  long meanNanos;

  int limit = Integer.MAX_VALUE;
  boolean isFair;

  public final BiConsumer<Node<?>, Context<?>> body;

  /** How often it has been taken in this run. */
  int taken;

  Predicate<N> condition = node -> true;

  @SuppressWarnings("unchecked") // the group's factory makes nodes of type N, whose messages are M
  <M> ActionRule(String name, List<NodeState> nodes, BiConsumer<N, Context<M>> body) {
    this.name = name;
    this.nodes = nodes;
    this.body = (node, context) -> body.accept((N) node, (Context<M>) context);
  }

  @Override
  public Action<N> when(Predicate<? super N> further) {
    condition = condition.and(further);
    return this;
  }

  @Override
  public Action<N> every(Duration mean) {
    if (mean.isNegative() || mean.isZero()) {
      throw new IllegalArgumentException("action " + name + ": the mean must be positive");
    }
    meanNanos = mean.toNanos();
    return this;
  }

  @Override
  public Action<N> atMost(int times) {
    limit = times;
    return this;
  }

  @Override
  public Action<N> fair() {
    isFair = true;
    return this;
  }

  public boolean isEnabledOn(NodeState nodeState) {
    return taken < limit && isReadyOn(nodeState);
  }

  /** Whether the node could take it, were there no limit on how often. */
  @SuppressWarnings("unchecked")
  public boolean isReadyOn(NodeState nodeState) {
    return nodeState.isRunning() && condition.test((N) nodeState.node());
  }

  public int taken() {
    return taken;
  }

  public boolean isFair() {
    return isFair;
  }

  public int limit() {
    return limit;
  }
}
