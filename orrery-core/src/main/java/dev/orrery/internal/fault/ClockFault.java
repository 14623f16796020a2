package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.internal.util.values.RoundNumbers;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A step of a node's wall clock, whose amount is in nanoseconds, or a drift of its clocks, in parts
 * per million.
 */
record ClockFault(StandardFault id) implements FaultKind {

  @Override
  public String label() {
    return id.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.OCCASIONAL;
  }

  @Override
  public long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random) {
    long size =
        random.nextBoolean()
            ? 1 + random.nextLong(rule.size())
            : random.logUniform(Math.max(1, rule.size() / 10_000), rule.size());
    return random.nextBoolean() ? size : -size;
  }

  @Override
  public List<PlannedFault> simpler(PlannedFault planned) {
    return RoundNumbers.rounder(planned.amount()).stream().map(planned::withAmount).toList();
  }

  @Override
  public boolean inject(FaultInjector.Injection injection) {
    NodeState node = injection.node();
    Step begin = step(node, injection.planned().amount());
    return drifts()
        ? node.clock().ppm() == 0 && injection.lasting(begin, step(node, 0))
        : injection.once(begin);
  }

  @Override
  public boolean beginsWith(Step step) {
    return drifts()
        ? step instanceof Step.Drift drift && drift.ppm() != 0
        : step instanceof Step.StepClock;
  }

  @Override
  public @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    return drifts() ? () -> node.clock().ppm() != 0 : null;
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return null;
  }

  @Override
  public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
    if (tick == 0 || (drifts() && node.clock().ppm() != 0)) {
      return List.of();
    }
    return LongStream.of(drifts() ? rule.size() : Math.min(tick, rule.size()), rule.size())
        .distinct()
        .flatMap(size -> LongStream.of(size, -size))
        .mapToObj(amount -> step(node, amount))
        .toList();
  }

  @Override
  public boolean wasSearched(SearchRecord search) {
    return search.hasClock() ? search.hadMove() : search.wasTriggered();
  }

  @Override
  public String needs() {
    return "a node that is up";
  }

  private boolean drifts() {
    return id == StandardFault.CLOCK_DRIFT;
  }

  private Step.OnNode step(NodeState node, long amount) {
    return drifts()
        ? new Step.Drift(node.name(), amount)
        : new Step.StepClock(node.name(), amount, Step.StepClock.NOW);
  }
}
