package dev.orrery.internal.search.random;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.LinkTiming;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Requirements;
import dev.orrery.internal.util.values.Text;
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
    Fault.Terms fault = world.faults.get(rule);
    String strikes = "fault " + rule + " strikes";
    // A limit of none is how a parameter switches a fault off.
    if (requirements.isMet(strikes) || fault.atMost().orElse(1) == 0) {
      return;
    }
    String canStrike = "fault " + rule + " can strike";
    String name = "the " + Text.word(fault.kind()) + " fault";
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

  private boolean hasStruck(int rule, Fault.Terms fault) {
    return fault.kind() == Fault.Kind.BUGGIFY
        ? simulator.faultCounts.containsKey(Text.word(fault.kind()))
        : run.struck().stream().anyMatch(strike -> strike.rule() == rule);
  }

  private String hint(Fault.Terms fault) {
    return world.targets(fault).stream().allMatch(NodeState::hasEnded)
        ? ": all that it is on had ended first. A crash sweep strikes inside a program that never"
            + " waits"
        : "";
  }

  private @Nullable String obstacle(Fault.Terms fault) {
    List<NodeState> targets = world.targets(fault);
    Class<?> after = fault.after();
    if (targets.isEmpty()) {
      return "it is on no node";
    } else if (!run.opportunities().had(fault) && after == null) {
      return "its condition never holds";
    } else if (!run.opportunities().had(fault) && after != null) {
      return targets.stream().allMatch(NodeState::isHost)
          ? "hosts exchange bytes, and no " + after.getSimpleName() + "; leave out after(...)"
          : "no " + after.getSimpleName() + " is delivered to a node that it may strike";
    }
    return switch (fault.kind()) {
      case PARTITION, CLOG -> world.nodes.size() > 1 ? null : "there is only one node";
      case DISCONNECT ->
          targets.stream()
                  .anyMatch(node -> !simulator.transitions.lifecycle.connections(node).isEmpty())
              ? null
              : "only a Link.fifo(), or two hosts, have a connection";
      case LOST_FOR_GOOD ->
          world.properties.liveness.isEmpty()
              ? "without an eventually or a leadsTo there is no healed phase"
              : targets.size() < 3 ? "fewer than three nodes have no minority" : null;
      case BUGGIFY -> simulator.passedBuggifyPoint ? null : "no code calls buggify";
      case BIT_FLIP ->
          targets.stream().anyMatch(node -> node.storage.changes() > 0)
              ? null
              : "no file is written";
      case RESTART,
          CRASH,
          POWER_LOSS,
          STOP,
          PAUSE,
          LATE_TIMERS,
          CLOCK_STEP,
          CLOCK_DRIFT,
          DISK_FULL,
          DISK_ERROR,
          SYNC_FAILURE ->
          null;
    };
  }

  private void addLinks(String what, Predicate<Link> has) {
    if (requirements.isMet(what) || world.wires().stream().map(LinkTiming::link).noneMatch(has)) {
      return;
    } else if (simulator.network.hasExposed(has)) {
      requirements.meet(what);
    } else {
      requirements.miss(
          what,
          "a link has "
              + what
              + ", and carries no message that could suffer it"
              + (simulator.hasHosts()
                  ? ". TCP hides both; allow partition() or disconnect()"
                  : ""));
    }
  }
}
