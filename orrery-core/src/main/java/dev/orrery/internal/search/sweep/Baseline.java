package dev.orrery.internal.search.sweep;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.EquivalentCrashPoints;
import dev.orrery.internal.engine.HashLog;
import dev.orrery.internal.engine.HealedPhase;
import dev.orrery.internal.engine.RunAudit;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.random.EarlyFinding;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.random.FailureExplainer;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan with actions and no faults, and the runs that differ from it only by their point faults.
 * Any thread may use it; runs belong on a {@link Watchdog} thread, such as those of {@link
 * SweepLoop}.
 */
public final class Baseline {
  private static final int MOST_ATTEMPTS = 100_000;

  private final Subject subject;
  private final Plan plan;
  private final Function<Simulator, EquivalentCrashPoints> equivalence;

  /** The runs in progress, so that one that hangs can be named. */
  private final Map<Simulator, Plan> running = new ConcurrentHashMap<>();

  public Baseline(Subject subject, Plan plan) {
    this(subject, plan, EquivalentCrashPoints::new);
  }

  /** One with its own idea of which crash points are equivalent. */
  public Baseline(
      Subject subject, Plan plan, Function<Simulator, EquivalentCrashPoints> equivalence) {
    this.equivalence = equivalence;
    this.subject = subject;
    this.plan = plan;
  }

  /** The baseline of a seed. Parameters that vary take their least values. */
  public static Baseline of(Subject subject, long seed) {
    Declarations world = Launch.declarations(subject);
    List<Plan.Attempt> attempts = new ArrayList<>();
    for (int index = 0; index < world.actions.size(); index++) {
      Rng random = Rng.of(seed, "action " + index);
      long mean = HealedPhase.meanBetween(world.actions.get(index), world.faultPhase());
      // One attempt in each stretch, so that no seed leaves a sweep with little to do.
      for (long n = 0; n < Math.min(MOST_ATTEMPTS, Math.max(1, world.faultPhase() / mean)); n++) {
        long at = n * mean + random.nextLong(Math.min(mean, world.faultPhase() + 1));
        attempts.add(new Plan.Attempt(index, at, random.nextBits()));
      }
    }
    attempts.sort(Comparator.comparingLong(Plan.Attempt::at));
    return new Baseline(
        subject,
        new Plan(
            seed, new TreeMap<>(), world.faultPhase(), List.of(), List.of(), attempts, List.of()));
  }

  public Plan plan() {
    return plan;
  }

  /** Makes the run with these point faults. */
  public PlannedRun.Outcome run(List<PointFault> pointFaults) {
    return run(pointFaults, simulator -> simulator.observe(equivalence.apply(simulator)));
  }

  private PlannedRun.Outcome run(List<PointFault> pointFaults, Consumer<Simulator> prepare) {
    Plan cued = plan.withPointFaults(pointFaults);
    PlannedRun.Outcome outcome =
        PlannedRun.run(subject, cued, prepare.andThen(simulator -> running.put(simulator, cued)));
    running.remove(outcome.simulator());
    return outcome;
  }

  /** Makes a run twice. Gives its failure, an error if the two differ, or null if it passes. */
  public @Nullable FailingRun confirm(List<PointFault> pointFaults) {
    HashLog hashes = new HashLog();
    PlannedRun.Outcome outcome =
        run(
            pointFaults,
            simulator -> {
              simulator.logHashes(hashes);
              RunAudit.attach(simulator);
            });
    Failure nondeterminism = DeterminismCheck.check(subject, outcome, hashes);
    return nondeterminism == null
        ? failingRunOf(outcome)
        : find(outcome.plan(), nondeterminism, outcome.simulator());
  }

  /** As {@link #confirm}, on a watched thread of its own. A run that hangs has failed. */
  public Optional<FailingRun> confirmWatched(List<PointFault> pointFaults) {
    try {
      return Watchdog.call(() -> Optional.ofNullable(confirm(pointFaults)));
    } catch (Watchdog.Hang hang) {
      // The second of the two runs is not among those in progress.
      return Optional.of(find(plan.withPointFaults(pointFaults), hang.failure, hang.simulator));
    }
  }

  /** A run's failure, or null if it passed. */
  public @Nullable FailingRun failingRunOf(PlannedRun.Outcome outcome) {
    Failure failure = outcome.failure();
    return failure == null ? null : find(outcome.plan(), failure, outcome.simulator());
  }

  /** The failure of a run that hangs. */
  public FailingRun failingRunOf(Watchdog.Hang hang) {
    return find(running.get(hang.simulator), hang.failure, hang.simulator);
  }

  private FailingRun find(@Nullable Plan failed, Failure failure, Simulator simulator) {
    return new FailingRun(1, plan.seed(), failed, failure, simulator.steps());
  }

  /**
   * The result for a failure, with its trace.
   *
   * @param origin where the sweep found it, for the headline
   * @param shrinks whether to shrink it, which may move its point faults to other places
   */
  public Result explain(
      FailingRun failingRun,
      String origin,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<Result> found,
      List<Figures> figures) {
    FailureExplainer.Settings settings =
        new FailureExplainer.Settings(
            subject,
            origin,
            about(origin),
            shrinks,
            interrupted,
            line -> {},
            met -> announce(met, origin, found));
    announce(failingRun, origin, found);
    return new FailureExplainer(settings, failingRun, figures).result();
  }

  /** Hands on a failure as an {@link EarlyFinding}. */
  public void announce(FailingRun failingRun, String origin, Consumer<Result> found) {
    EarlyFinding.of(subject, failingRun, origin, about(origin)).ifPresent(found);
  }

  private SortedMap<String, String> about(String origin) {
    return new TreeMap<>(Map.of("seed", Seeds.format(plan.seed()), "sweep", origin));
  }
}
