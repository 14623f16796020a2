package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A rare path in the system's own code. It takes no step: it is a decision that a call of {@code
 * buggify} draws.
 */
record BuggifyFault() implements FaultKind {

  @Override
  public String label() {
    return StandardFault.BUGGIFY.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.of(FaultTraits.Role.UNPLANNED);
  }

  @Override
  public long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random) {
    return 0;
  }

  @Override
  public List<PlannedFault> simpler(PlannedFault planned) {
    return List.of();
  }

  @Override
  public boolean inject(FaultInjector.Injection injection) {
    return false;
  }

  @Override
  public boolean beginsWith(Step step) {
    return false;
  }

  @Override
  public @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    return null;
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return simulator.passedBuggifyPoint() ? null : "no code calls buggify";
  }

  @Override
  public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
    return List.of();
  }

  @Override
  public boolean wasSearched(SearchRecord search) {
    return search.hadMove();
  }

  @Override
  public String needs() {
    return "a call of context.buggify";
  }
}
