package dev.orrery.internal.shrink;

import dev.orrery.Fault;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.Strike;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Parameters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Draws a relative of a plan that has fewer faults. Several faults often do the work of one that is
 * longer or better placed, or are needed only in a larger cluster, and removal alone cannot see
 * that.
 */
final class Gamble {
  private Gamble() {}

  /** A plan with at least one fault fewer, and perhaps other luck, faults moved or less varied. */
  static Plan on(
      Plan plan, List<Fault.Terms> rules, Map<String, Parameters.Drawn> drawn, Rng random) {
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
    List<Strike> strikes = new ArrayList<>();
    for (Strike strike : next.strikes()) {
      strikes.add(
          random.nextInt(3) == 0
              ? changed(strike, plan, rules.get(strike.rule()), random)
              : strike);
    }
    next = next.withStrikes(strikes);
    return random.nextBoolean() ? next : next.withSeed(random.nextBits()).withTurns(List.of());
  }

  /** The plan without one fault, counting its strikes and then its spells. */
  static Plan without(Plan plan, int fault) {
    int spell = fault - plan.strikes().size();
    return spell < 0
        ? plan.withStrikes(Chunks.without(plan.strikes(), fault, fault + 1))
        : plan.withSpells(Chunks.without(plan.spells(), spell, spell + 1));
  }

  /** The strike made longer, or moved to the time of another, within what its rule allows. */
  private static Strike changed(Strike strike, Plan plan, Fault.Terms rule, Rng random) {
    if (rule.kind() == Fault.Kind.LOST_FOR_GOOD) {
      return strike;
    } else if (random.nextBoolean()) {
      return strike.during(random.pick(plan.strikes()).at(), strike.lasts());
    }
    Duration longest = rule.longest();
    long limit = longest == null ? plan.faultsEnd() : longest.toNanos();
    long lasts = Math.min(limit, strike.lasts() + random.nextLong(plan.faultsEnd() / 4 + 1));
    return strike.during(strike.at(), Math.max(strike.lasts(), lasts));
  }
}
