package dev.orrery.internal.search.shrink;

import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.util.values.Rng;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Draws a relative of a plan that has fewer faults. Several faults often do the work of one that is
 * longer or better placed, or are needed only in a larger cluster, and removal alone cannot see
 * that.
 */
final class PlanMutator {
  private PlanMutator() {}

  /** A plan with at least one fault fewer, and perhaps other luck, faults moved or less varied. */
  static Plan on(
      Plan plan, List<FaultRule> rules, Map<String, Parameters.Drawn> drawn, Rng random) {
    Plan next = plan;
    do {
      next = without(next, random.nextInt(next.faults()));
    } while (next.faults() > 1 && random.nextInt(3) == 0);

    for (String name : plan.varied().keySet()) {
      Parameters.Drawn draw = drawn.get(name);
      if (draw != null && random.nextInt(3) == 0) {
        next = next.withVaried(name, draw.min());
      }
    }
    List<PlannedFault> plannedFaults = new ArrayList<>();
    for (PlannedFault planned : next.plannedFaults()) {
      plannedFaults.add(
          random.nextInt(3) == 0
              ? changed(planned, plan, rules.get(planned.rule()), random)
              : planned);
    }
    next = next.withPlannedFaults(plannedFaults);
    return random.nextBoolean() ? next : next.withSeed(random.nextBits()).withReseeds(List.of());
  }

  /** The plan without one fault, counting its planned faults and then its windows. */
  static Plan without(Plan plan, int fault) {
    int window = fault - plan.plannedFaults().size();
    return window < 0
        ? plan.withPlannedFaults(DeltaDebugging.without(plan.plannedFaults(), fault, fault + 1))
        : plan.withWindows(DeltaDebugging.without(plan.windows(), window, window + 1));
  }

  /** The strike made longer, or moved to the time of another, within what its rule allows. */
  private static PlannedFault changed(PlannedFault planned, Plan plan, FaultRule rule, Rng random) {
    if (FaultTraits.isFinal(rule)) {
      return planned;
    } else if (random.nextBoolean()) {
      return planned.during(random.pick(plan.plannedFaults()).at(), planned.lasts());
    }
    Duration longest = rule.longest();
    long limit = longest == null ? plan.faultsEnd() : longest.toNanos();
    long lasts = Math.min(limit, planned.lasts() + random.nextLong(plan.faultsEnd() / 4 + 1));
    return planned.during(planned.at(), Math.max(planned.lasts(), lasts));
  }
}
