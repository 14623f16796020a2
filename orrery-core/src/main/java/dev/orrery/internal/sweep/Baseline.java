package dev.orrery.internal.sweep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.clockwork.Healing;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Cue;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.simulate.EarlyFinding;
import dev.orrery.internal.simulate.Explainer;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.HashLog;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.RunAudit;
import dev.orrery.internal.world.Twins;
import dev.orrery.internal.world.Watchdog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A plan with actions and no faults, and the runs that differ from it only by their cues. Any
 * thread may use it; runs belong on a {@link Watchdog} thread, such as those of {@link Workers}.
 */
public final class Baseline {
  private static final int MOST_ATTEMPTS = 100_000;

  private final Subject subject;
  private final Plan plan;

  /** The runs in progress, so that one that hangs can be named. */
  private final Map<Machine, Plan> running = new ConcurrentHashMap<>();

  public Baseline(Subject subject, Plan plan) {
    this.subject = subject;
    this.plan = plan;
  }

  /** The baseline of a seed. Parameters that vary take their least values. */
  public static Baseline of(Subject subject, long seed) {
    Declarations world = Launch.declarations(subject);
    List<Plan.Attempt> attempts = new ArrayList<>();
    for (int index = 0; index < world.actions.size(); index++) {
      Rng random = Rng.of(seed, "action " + index);
      long mean = Healing.meanBetween(world.actions.get(index), world.faultPhase);
      // One attempt in each stretch, so that no seed leaves a sweep with little to do.
      for (long n = 0; n < Math.min(MOST_ATTEMPTS, Math.max(1, world.faultPhase / mean)); n++) {
        long at = n * mean + random.nextLong(Math.min(mean, world.faultPhase + 1));
        attempts.add(new Plan.Attempt(index, at, random.nextBits()));
      }
    }
    attempts.sort(Comparator.comparingLong(Plan.Attempt::at));
    return new Baseline(
        subject,
        new Plan(
            seed, new TreeMap<>(), world.faultPhase, List.of(), List.of(), attempts, List.of()));
  }

  public Plan plan() {
    return plan;
  }

  /** Makes the run with these cues. */
  public PlannedRun.Outcome run(List<Cue> cues) {
    return run(cues, machine -> machine.world.slots.forEach(slot -> slot.twins = new Twins()));
  }

  private PlannedRun.Outcome run(List<Cue> cues, Consumer<Machine> prepare) {
    Plan cued = plan.withCues(cues);
    PlannedRun.Outcome outcome =
        PlannedRun.run(subject, cued, prepare.andThen(machine -> running.put(machine, cued)));
    running.remove(outcome.machine());
    return outcome;
  }

  /** Makes a run twice. Gives its failure, an error if the two differ, or null if it passes. */
  public @Nullable Find confirm(List<Cue> cues) {
    HashLog hashes = new HashLog();
    PlannedRun.Outcome outcome =
        run(
            cues,
            machine -> {
              machine.hashLog = hashes;
              RunAudit.attach(machine);
            });
    Failure fickle = Determinism.check(subject, outcome, hashes);
    return fickle == null ? findOf(outcome) : find(outcome.plan(), fickle, outcome.machine());
  }

  /** A run's failure, or null if it passed. */
  public @Nullable Find findOf(PlannedRun.Outcome outcome) {
    Failure failure = outcome.failure();
    return failure == null ? null : find(outcome.plan(), failure, outcome.machine());
  }

  /** The failure of a run that hangs. */
  public Find findOf(Watchdog.Hang hang) {
    return find(running.get(hang.machine), hang.failure, hang.machine);
  }

  private Find find(@Nullable Plan failed, Failure failure, Machine machine) {
    return new Find(1, plan.seed(), failed, failure, machine.steps());
  }

  /**
   * The result for a failure, with its trace.
   *
   * @param origin where the sweep found it, for the headline
   * @param shrinks whether to shrink it, which may move its cues to other places
   */
  public Result explain(
      Find find,
      String origin,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<Result> found,
      ObjectNode figures) {
    Explainer.Settings settings =
        new Explainer.Settings(
            subject,
            origin,
            about(origin),
            shrinks,
            interrupted,
            line -> {},
            met -> announce(met, origin, found));
    announce(find, origin, found);
    return new Explainer(settings, find, figures).result();
  }

  /** Hands on a failure as an {@link EarlyFinding}. */
  public void announce(Find find, String origin, Consumer<Result> found) {
    EarlyFinding.of(subject, find, origin, about(origin)).ifPresent(found);
  }

  private SortedMap<String, String> about(String origin) {
    return new TreeMap<>(Map.of("seed", Seeds.format(plan.seed()), "sweep", origin));
  }
}
