package dev.orrery.internal.search.random;

import dev.orrery.Subject;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.Steering;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.search.run.WorkingTime;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Rng;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Draws the plans of one block's runs in their order, each in the light of those before it. */
public final class BlockPlanner {
  /**
   * A system that is idle for all but one part in so many of the fault phase needs its faults
   * sooner.
   */
  private static final int MOSTLY_IDLE = 10;

  private static final long LEAST_SPAN = Duration.ofMillis(1).toNanos();

  private static final int MOST_IN_FOCUS = 6;

  private final Subject subject;
  private final boolean guided;
  private final NoveltyGuide guide = new NoveltyGuide();

  /** The places at which the runs so far had data races. */
  private final SortedSet<String> races = new TreeSet<>();

  private WorkingTime workingTime = WorkingTime.UNKNOWN;

  private boolean isFirst = true;

  /** A planner, which is guided if later runs may go on from earlier ones. */
  public BlockPlanner(Subject subject, boolean guided) {
    this.subject = subject;
    this.guided = guided;
  }

  public Set<Long> features() {
    return guide.features();
  }

  /**
   * Makes the next run.
   *
   * @param prepare sees the simulator before its first step
   * @param drawn is told the plan before it is run
   */
  public PlannedRun.Outcome run(long seed, Consumer<Simulator> prepare, Consumer<Plan> drawn) {

    NoveltyGuide.BranchPoint lead = guided ? guide.next(seed) : null;
    Parameters.Varier varier = lead == null ? PlanGenerator.varier(seed) : lead.plan().varier();
    Launch launch = Launch.of(subject, varier, prepare);
    Declarations world = launch.simulator.world;
    Plan plan =
        lead == null
            ? steered(fitted(PlanGenerator.fresh(world, seed), world), world)
            : PlanGenerator.branch(world, lead.plan(), lead.time(), seed);
    drawn.accept(plan);
    PlannedRun.Outcome outcome = PlannedRun.run(launch, plan, guided ? guide : null);
    guide.finished(plan);
    isFirst = false;
    races.addAll(outcome.simulator().decisions.schedules.races());
    workingTime = workingTime.plus(outcome.workingTime());
    return outcome;
  }

  /**
   * Has the block's first run look for races, and steers the others to those found. A few at a time
   * leave each its share of the switches.
   */
  private Plan steered(Plan plan, Declarations world) {
    if (isFirst && !world.allCan(Ability.REPLAY_BY_STEPS)) {
      return plan.withSteering(Steering.THOROUGH);
    } else if (races.isEmpty()) {
      return plan;
    }
    List<String> shuffled = Rng.of(plan.seed(), "focus").shuffled(List.copyOf(races));
    return plan.withSteering(
        Steering.focusedOn(shuffled.stream().limit(MOST_IN_FOCUS).sorted().toList()));
  }

  /** Moves the faults of most plans to where the system is at work, if that is soon over. */
  private Plan fitted(Plan plan, Declarations world) {
    Rng random = Rng.of(plan.seed(), "fit");
    long span = Math.max(LEAST_SPAN, workingTime.lastWork() + workingTime.lastWork() / 2);
    if (!workingTime.hasEnd() || span > plan.faultsEnd() / MOSTLY_IDLE || random.nextInt(4) == 0) {
      return plan;
    }
    double scale = (double) span / plan.faultsEnd();
    boolean brief = random.nextBoolean();
    return plan.withPlannedFaults(
        plan.plannedFaults().stream()
            .map(planned -> scaled(planned, world.faults.get(planned.rule()), scale, brief))
            .toList());
  }

  private static PlannedFault scaled(
      PlannedFault planned, FaultRule fault, double scale, boolean brief) {
    long lasts =
        brief
            ? Math.max(fault.shortest().toNanos(), (long) (planned.lasts() * scale))
            : planned.lasts();
    return FaultTraits.isFinal(fault)
        ? planned
        : planned.during((long) (planned.at() * scale), lasts);
  }
}
