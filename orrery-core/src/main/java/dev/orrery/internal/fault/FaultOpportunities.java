package dev.orrery.internal.fault;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches a run for a moment at which each fault with an {@code after} or a {@code when} could
 * strike.
 */
public final class FaultOpportunities {
  private final List<FaultRule> awaited = new ArrayList<>(0);

  public FaultOpportunities(Declarations world) {
    for (FaultRule fault : world.faults) {
      if (fault.after() != null || fault.when() != null) {
        awaited.add(fault);
      }
    }
  }

  /** Whether the run had such a moment, or the fault needs none. */
  @SuppressWarnings("ReferenceEquality")
  public boolean had(FaultRule fault) {
    return awaited.stream().noneMatch(other -> other == fault);
  }

  /** Looks at a node that has just taken a step, on a message if there is one. */
  public void look(NodeState node, @Nullable Envelope message) {
    if (!awaited.isEmpty()) {
      awaited.removeIf(fault -> couldStrike(fault, node, message));
    }
  }

  private static boolean couldStrike(FaultRule fault, NodeState node, @Nullable Envelope message) {
    Class<?> after = fault.after();
    try {
      return (after == null || (message != null && after.isInstance(message.payload())))
          && fault.permits(node);
    } catch (RuntimeException e) {
      // The search would not have asked the condition at this moment.
      return false;
    }
  }
}
