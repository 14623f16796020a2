package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The end of a host, which starts again under its name at another address. */
record AddressChangeFault() implements FaultKind {

  @Override
  public String label() {
    return StandardFault.ADDRESS_CHANGE.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.OCCASIONAL;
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
    NodeState node = injection.node();
    return node.isUp()
        && node.can(Ability.MANAGE_CONNECTIONS)
        && injection.bringDown(new Step.ChangeAddress(node.name()), true);
  }

  @Override
  public boolean beginsWith(Step step) {
    return step instanceof Step.ChangeAddress;
  }

  @Override
  public @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    return () -> !node.isUp();
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return targets.stream().anyMatch(node -> node.can(Ability.MANAGE_CONNECTIONS))
        ? null
        : "only a host has an address";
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
