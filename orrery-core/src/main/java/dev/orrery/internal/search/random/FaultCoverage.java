package dev.orrery.internal.search.random;

import dev.orrery.Link;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.LinkTiming;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Requirements;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says of each fault that a system allows whether a random run has shown that it can strike. */
public final class FaultCoverage {
  /**
   * By then the rarest plans have been drawn, so a fault that never struck was not just unlucky.
   */
  private static final long RUNS_TO_DRAW_EVERY_FAULT = 200;

  private final PlannedRun.Outcome run;
  private final Simulator simulator;
  private final Declarations world;
  private final Requirements requirements;

  private FaultCoverage(PlannedRun.Outcome run, Requirements requirements) {
    this.run = run;
    this.simulator = run.simulator();
    this.world = simulator.world;
    this.requirements = requirements;
  }

  public static void add(PlannedRun.Outcome run, Requirements requirements) {
    FaultCoverage coverage = new FaultCoverage(run, requirements);
    for (int rule = 0; rule < coverage.world.faults.size(); rule++) {
      coverage.addRule(rule);
    }
    coverage.addLinks("loss", link -> link.loss() > 0);
    coverage.addLinks("duplication", link -> link.duplication() > 0);
  }

  private void addRule(int rule) {
    FaultRule fault = world.faults.get(rule);
    String strikes = "fault " + rule + " strikes";
    // A limit of none is how a parameter switches a fault off.
    if (requirements.isMet(strikes) || fault.atMost().orElse(1) == 0) {
      return;
    }
    String canStrike = "fault " + rule + " can strike";
    String name = "the " + fault.kind().label() + " fault";
    String obstacle = hasStruck(rule, fault) ? null : obstacle(fault);
    if (obstacle != null) {
      requirements.miss(canStrike, name + " is allowed and can never strike: " + obstacle);
      return;
    }
    requirements.meet(canStrike);
    if (hasStruck(rule, fault)) {
      requirements.meet(strikes);
    } else {
      requirements.miss(
          strikes,
          new Requirements.Gap(name + " never struck" + hint(fault), RUNS_TO_DRAW_EVERY_FAULT));
    }
  }

  private boolean hasStruck(int rule, FaultRule fault) {
    return FaultKind.of(fault).traits().role() == FaultTraits.Role.UNPLANNED
        ? simulator.faultCounts().containsKey(fault.kind().label())
        : run.struck().stream().anyMatch(strike -> strike.rule() == rule);
  }

  private String hint(FaultRule fault) {
    return world.targets(fault).stream().allMatch(NodeState::hasEnded)
        ? ": all that it is on had ended first. A crash sweep strikes inside a program that never"
            + " waits"
        : "";
  }

  private @Nullable String obstacle(FaultRule fault) {
    List<NodeState> targets = world.targets(fault);
    Class<?> after = fault.after();
    if (targets.isEmpty()) {
      return "it is on no node";
    } else if (!run.opportunities().had(fault) && after == null) {
      return "its condition never holds";
    } else if (!run.opportunities().had(fault) && after != null) {
      return targets.stream().allMatch(node -> node.can(Ability.MANAGE_CONNECTIONS))
          ? "hosts exchange bytes, and no " + after.getSimpleName() + "; leave out after(...)"
          : "no " + after.getSimpleName() + " is delivered to a node that it may strike";
    }
    return FaultKind.of(fault).obstacle(simulator, targets);
  }

  private void addLinks(String what, Predicate<Link> has) {
    if (requirements.isMet(what)
        || world.links.all().stream().map(LinkTiming::link).noneMatch(has)) {
      return;
    } else if (simulator.network.hasExposed(has)) {
      requirements.meet(what);
    } else {
      requirements.miss(
          what,
          "a link has "
              + what
              + ", and carries no message that could suffer it"
              + (world.nodes.stream().anyMatch(node -> node.can(Ability.MANAGE_CONNECTIONS))
                  ? ". TCP hides both; allow partition() or disconnect()"
                  : ""));
    }
  }
}
