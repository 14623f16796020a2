package dev.orrery.internal.search.random;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The strategy of one long fault in a run that is otherwise calm. Some bugs show only when both
 * sides of a fault are left alone for long enough to go their own ways.
 */
final class LongFaultStrategy implements FaultStrategy {
  /** A split counts twice, since there are many ways to split. */
  private static final List<PlannedFault.Form> FORMS =
      List.of(
          PlannedFault.Form.ISOLATE,
          PlannedFault.Form.SPLIT,
          PlannedFault.Form.SPLIT,
          PlannedFault.Form.OUTBOUND,
          PlannedFault.Form.INBOUND,
          PlannedFault.Form.BRIDGE);

  private final Declarations world;
  private final Rng random;

  LongFaultStrategy(Declarations world, Rng random) {
    this.world = world;
    this.random = random;
  }

  @Override
  public boolean takesOver(int rule) {
    return RapidFaultStrategy.canUse(world, rule);
  }

  @Override
  public boolean allowsLossAndDelay() {
    return false;
  }

  @Override
  public List<PlannedFault> plannedFaults(long from) {
    return List.of(longFault(from));
  }

  /** One of the faults from which the system recovers, for about half of the time that is left. */
  private PlannedFault longFault(long from) {
    int rule =
        random.pick(
            IntStream.range(0, world.faults.size()).filter(this::takesOver).boxed().toList());
    FaultRule fault = world.faults.get(rule);
    long third = (world.faultPhase() - from) / 3;
    long at = from + random.nextLong(third + 1);
    long lasts = fault.shortest().toNanos() + third + random.nextLong(third + 1);
    Duration longest = fault.longest();
    return new PlannedFault(
        rule,
        at,
        longest == null ? lasts : Math.min(lasts, longest.toNanos()),
        PlannedFault.Trigger.TIME,
        0,
        random.nextBoolean() ? PlannedFault.BUSIEST : random.pick(world.targets(fault)).index,
        random.pick(FORMS),
        Step.Crash.NOW,
        random.nextBits());
  }
}
