package dev.orrery.internal.search.random;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NetworkFaultWindow;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Rng;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A way to lay out the main faults of one run. The rules that it leaves alone are scattered over
 * the run.
 */
interface FaultStrategy {
  /** The strategy that leaves every rule alone. */
  FaultStrategy SCATTERED =
      new FaultStrategy() {
        @Override
        public boolean takesOver(int rule) {
          return false;
        }

        @Override
        public List<PlannedFault> plannedFaults(long from) {
          return List.of();
        }
      };

  /** Draws the strategy of a run. The names of the streams are part of what a seed means. */
  static FaultStrategy draw(Declarations world, long seed) {
    IntStream rules = IntStream.range(0, world.faults.size());
    // Slow runs cannot be spent on dozens of recoveries each.
    if (!world.allCan(Ability.RUN_CHEAPLY)) {
      return Rng.of(seed, "churned").nextBoolean()
              && rules.anyMatch(rule -> ChurnStrategy.canUse(world, rule))
          ? new ChurnStrategy(world, Rng.of(seed, "churn"))
          : SCATTERED;
    } else if (rules.noneMatch(rule -> RapidFaultStrategy.canUse(world, rule))) {
      return SCATTERED;
    } else if (Rng.of(seed, "besieged").nextInt(4) > 0) {
      return new RapidFaultStrategy(world, Rng.of(seed, "siege"));
    }
    return Rng.of(seed, "calm").nextInt(3) == 0
        ? new LongFaultStrategy(world, Rng.of(seed, "outage"))
        : SCATTERED;
  }

  /** Whether the rule is this strategy's alone to use. */
  boolean takesOver(int rule);

  /** Its faults from a time to the end of the fault phase. */
  List<PlannedFault> plannedFaults(long from);

  /** Whether the run also gets the usual windows of loss and delay. */
  default boolean allowsLossAndDelay() {
    return true;
  }

  /** Its own windows of delay. */
  default List<NetworkFaultWindow> delays(long from) {
    return List.of();
  }
}
