package dev.orrery.internal.simulate;

import dev.orrery.Fault;
import dev.orrery.internal.plan.Strike;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Declarations;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Draws the opposite of a {@link Siege}: one long fault in a run that is otherwise calm. Some bugs
 * show only when both sides of a fault are left alone for long enough to go their own ways.
 */
final class Outage {
  /** A split counts twice, since there are many ways to split. */
  private static final List<Strike.Form> FORMS =
      List.of(
          Strike.Form.ISOLATE,
          Strike.Form.SPLIT,
          Strike.Form.SPLIT,
          Strike.Form.OUTBOUND,
          Strike.Form.INBOUND,
          Strike.Form.BRIDGE);

  private Outage() {}

  /** One of the faults that a siege could use, for about half of the time that is left. */
  static Strike strike(Declarations world, Rng random, long from) {
    int rule =
        random.pick(
            IntStream.range(0, world.faults.size())
                .filter(r -> Siege.canUse(world, r))
                .boxed()
                .toList());
    Fault.Terms fault = world.faults.get(rule);
    long third = (world.faultPhase - from) / 3;
    long at = from + random.nextLong(third + 1);
    long lasts = fault.shortest().toNanos() + third + random.nextLong(third + 1);
    Duration longest = fault.longest();
    return new Strike(
        rule,
        at,
        longest == null ? lasts : Math.min(lasts, longest.toNanos()),
        Strike.Aim.TIME,
        0,
        random.nextBoolean() ? Strike.BUSIEST : random.pick(world.targets(fault)).index,
        random.pick(FORMS),
        Step.Crash.NOW,
        random.nextBits());
  }
}
