package dev.orrery.internal.engine;

import dev.orrery.Fault;
import dev.orrery.NodeId;
import dev.orrery.internal.api.FaultId;
import dev.orrery.internal.api.FaultTerms;
import dev.orrery.internal.api.Terms;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A kind of fault that a system allows, and its limits.
 *
 * @param on the nodes that it may strike, or null for all
 * @param shortest the least time that it lasts
 * @param longest the most, or null for no limit
 * @param size the largest clock step in nanoseconds, or drift in parts per million
 * @param atMost the most times that it strikes in a run
 * @param after the type of message whose delivery it must directly follow, if any
 * @param when what must hold of a node for it to be struck, if anything
 */
public record FaultRule(
    FaultId kind,
    @Nullable List<NodeId> on,
    Duration shortest,
    @Nullable Duration longest,
    long size,
    OptionalInt atMost,
    @Nullable Class<?> after,
    @Nullable Predicate<NodeId> when) {
  /** A rule with no limits. */
  public static FaultRule of(FaultId kind) {
    return new FaultRule(kind, null, Duration.ZERO, null, 0, OptionalInt.empty(), null, null);
  }

  static FaultRule of(Fault fault) {
    FaultTerms<NodeId> t = Terms.of(fault);
    return new FaultRule(
        t.kind(), t.on(), t.shortest(), t.longest(), t.size(), t.atMost(), t.after(), t.when());
  }

  /** Whether the node is one that it is on. */
  public boolean covers(NodeState node) {
    return on == null ? !node.spared : on.contains(node.id());
  }

  /** Whether it must leave the node's links alone too. */
  public boolean spares(NodeState node) {
    return node.spared && !covers(node);
  }

  /** Whether it may strike the node now. */
  public boolean permits(NodeState node) {
    return covers(node) && (when == null || when.test(node.id()));
  }
}
