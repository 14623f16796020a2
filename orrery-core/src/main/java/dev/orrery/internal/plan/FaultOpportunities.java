package dev.orrery.internal.plan;

import dev.orrery.Fault;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches a run for a moment at which each fault with an {@code after} or a {@code when} could
 * strike.
 */
public final class FaultOpportunities {
  private final List<Fault.Terms> awaited = new ArrayList<>(0);

  FaultOpportunities(Declarations world) {
    for (Fault.Terms fault : world.faults) {
      if (fault.after() != null || fault.when() != null) {
        awaited.add(fault);
      }
    }
  }

  /** Whether the run had such a moment, or the fault needs none. */
  @SuppressWarnings("ReferenceEquality")
  public boolean had(Fault.Terms fault) {
    return awaited.stream().noneMatch(other -> other == fault);
  }

  /** Looks at a node that has just taken a step, on a message if there is one. */
  void look(Slot slot, @Nullable Envelope message) {
    if (!awaited.isEmpty()) {
      awaited.removeIf(fault -> couldStrike(fault, slot, message));
    }
  }

  private static boolean couldStrike(Fault.Terms fault, Slot slot, @Nullable Envelope message) {
    Class<?> after = fault.after();
    try {
      return (after == null || (message != null && after.isInstance(message.payload())))
          && Declarations.permits(fault, slot);
    } catch (RuntimeException e) {
      // The search would not have asked the condition at this moment.
      return false;
    }
  }
}
