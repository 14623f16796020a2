package dev.orrery.internal.simulate;

import dev.orrery.Fault;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.plan.Strike;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Parameters;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/** Draws the plans of one block's runs in their order, each in the light of those before it. */
final class BlockPlanner {
  /**
   * A system that is idle for all but one part in so many of the fault phase needs its faults
   * sooner.
   */
  private static final int MOSTLY_IDLE = 10;

  private static final long LEAST_SPAN = Duration.ofMillis(1).toNanos();

  private final Layout layout;
  private final Guide guide = new Guide();

  /** The latest time at which a run without faults has been seen to fall idle, or negative. */
  private long quietFrom = -1;

  BlockPlanner(Layout layout) {
    this.layout = layout;
  }

  Set<Long> features() {
    return guide.features();
  }

  /**
   * Makes the next run.
   *
   * @param prepare sees the machine before its first step
   * @param drawn is told the plan before it is run
   */
  PlannedRun.Outcome run(long run, Consumer<Machine> prepare, Consumer<Plan> drawn) {
    long seed = layout.seedOf(run);
    Guide.Lead lead = layout.guided() ? guide.next(seed) : null;
    Parameters.Varier varier = lead == null ? Planner.varier(seed) : lead.plan().varier();
    Launch launch = Launch.of(layout.subject(), varier, prepare);
    Declarations world = launch.machine.world;
    Plan plan =
        lead == null
            ? fitted(Planner.fresh(world, seed), world)
            : Planner.branch(world, lead.plan(), lead.time(), seed);
    drawn.accept(plan);
    PlannedRun.Outcome outcome = PlannedRun.run(launch, plan, layout.guided() ? guide : null);
    guide.finished(plan);
    quietFrom = Math.max(quietFrom, outcome.quietFrom());
    return outcome;
  }

  /** Moves the faults of most plans to where the system is at work, if that is soon over. */
  private Plan fitted(Plan plan, Declarations world) {
    Rng random = Rng.of(plan.seed(), "fit");
    long span = Math.max(LEAST_SPAN, quietFrom + quietFrom / 2);
    if (quietFrom < 0 || span > plan.faultsEnd() / MOSTLY_IDLE || random.nextInt(4) == 0) {
      return plan;
    }
    double scale = (double) span / plan.faultsEnd();
    boolean brief = random.nextBoolean();
    return plan.withStrikes(
        plan.strikes().stream()
            .map(strike -> scaled(strike, world.faults.get(strike.rule()), scale, brief))
            .toList());
  }

  private static Strike scaled(Strike strike, Fault.Terms fault, double scale, boolean brief) {
    long lasts =
        brief
            ? Math.max(fault.shortest().toNanos(), (long) (strike.lasts() * scale))
            : strike.lasts();
    return fault.kind() == Fault.Kind.LOST_FOR_GOOD
        ? strike
        : strike.during((long) (strike.at() * scale), lasts);
  }
}
