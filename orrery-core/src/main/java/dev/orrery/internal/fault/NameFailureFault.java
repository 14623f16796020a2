package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import dev.orrery.trace.Step.NameFault.LookUps;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A time in which a host's look-ups of names fail or, if its amount says so, hang. */
record NameFailureFault() implements FaultKind {
  private static final long FAILS = 0;
  private static final long HANGS = 1;

  @Override
  public String label() {
    return StandardFault.NAME_FAILURE.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.OCCASIONAL;
  }

  @Override
  public long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random) {
    return random.nextBoolean() ? HANGS : FAILS;
  }

  @Override
  public List<PlannedFault> simpler(PlannedFault planned) {
    return planned.amount() == HANGS ? List.of(planned.withAmount(FAILS)) : List.of();
  }

  @Override
  public boolean inject(FaultInjector.Injection injection) {
    String host = injection.node().name();
    LookUps trouble = injection.planned().amount() == HANGS ? LookUps.HANG : LookUps.FAIL;
    // Were one to follow on from another, the two could last for longer than the rule allows.
    return injection.node().lookUps() == LookUps.WORK
        && injection.lasting(
            new Step.NameFault(host, trouble), new Step.NameFault(host, LookUps.WORK));
  }

  @Override
  public boolean beginsWith(Step step) {
    return step instanceof Step.NameFault fault && fault.lookUps() != LookUps.WORK;
  }

  @Override
  public @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    return () -> node.lookUps() != LookUps.WORK;
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return targets.stream().anyMatch(node -> node.can(Ability.MANAGE_CONNECTIONS))
        ? null
        : "only a host looks names up";
  }

  @Override
  public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
    return List.of();
  }

  @Override
  public boolean wasSearched(SearchRecord search) {
    return false;
  }

  @Override
  public String needs() {
    return "a host";
  }
}
