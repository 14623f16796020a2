package dev.orrery.internal.search.shrink;

import static java.util.Objects.requireNonNull;

import dev.orrery.Subject;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Removes faults, actions and time from a plan. Every candidate is simulated whole, healed phase
 * included, so each is a run that the declared world allows.
 */
final class PlanShrinker {
  /** How many other seeds a stubborn fault is tried without. */
  private static final int RETRIES = 24;

  /** How many mutations may fail in a row, for each fault that is left. */
  private static final int MUTATIONS_PER_FAULT = 60;

  /** Where runs are slow, so many tries in all at leaving a fault out under other luck. */
  private static final int SLOW_TRIES_PER_FAULT = 8;

  private static final int TRIES_FOR_LONG_GAP = 8;

  private static final int SLOW_TRIES_FOR_LONG_GAP = 2;
  private static final int MOST_SLOW_RUNS = 300;

  /** However dear the runs, the budget has room for about ten. */
  private static final int MOST_EXTRA_STEPS = 280_000;

  /** Smaller is better: fewer faults first. */
  private record Size(int faults, int varied, int attempts, long steps) {
    static final Comparator<Size> ORDER =
        Comparator.comparingInt(Size::faults)
            .thenComparingInt(Size::varied)
            .thenComparingInt(Size::attempts)
            .thenComparingLong(Size::steps);
  }

  private final Subject subject;
  private final Failure failure;
  private final ShrinkBudget budget;
  private final ShrinkListener listener;
  private final Set<Plan> rejected = new HashSet<>();
  private volatile Plan best;
  private Size size = new Size(Integer.MAX_VALUE, 0, 0, 0);
  private List<FaultRule> rules = List.of();
  private Map<String, Parameters.Drawn> drawn = Map.of();
  private long ended;
  private boolean isSlow;
  private CandidateCutoff.@Nullable Onset onset;
  private boolean hasSchedule;

  PlanShrinker(
      Subject subject, Plan plan, Failure failure, ShrinkBudget budget, ShrinkListener listener) {
    this.listener = listener;
    this.subject = subject;
    this.best = plan;
    this.failure = failure;
    this.budget = budget;
  }

  Plan best() {
    return best;
  }

  /** Whether the best plan is known to run threads, whose schedule may shrink too. */
  boolean hasSchedule() {
    return hasSchedule;
  }

  void shrink() {
    if (!attempt(best)) {
      return;
    }
    removeFaults();
    if (isSlow) {
      // Each try costs less afterwards.
      lowerParameters();
      squeezeTime();
    }
    mutate();
    do {
      Size before;
      do {
        before = size;
        removeParts();
        lowerParameters();
        squeezeTime();
        simplifyPlannedFaults();
      } while (isMuchSmallerThan(before) && !budget.isSpent());
    } while (removeWithOtherRandomBits());
  }

  private boolean isMuchSmallerThan(Size before) {
    return size.faults < before.faults
        || size.attempts < before.attempts
        || size.steps < before.steps * 0.9;
  }

  private void removeFaults() {
    DeltaDebugging.remove(() -> best.windows(), fewer -> attempt(best.withWindows(fewer)), budget);
    DeltaDebugging.remove(
        () -> best.plannedFaults(), fewer -> attempt(best.withPlannedFaults(fewer)), budget);
  }

  /**
   * Looks for the same failure in other runs with fewer faults. Where runs are cheap this comes
   * before time and actions are cut down, because a plan with nothing to spare fails under no luck
   * but its own.
   */
  private void mutate() {
    Rng random = Rng.of(best.seed(), "gamble");
    int misses = 0;
    while (size.faults > 1
        && misses++ < (isSlow ? SLOW_TRIES_PER_FAULT : MUTATIONS_PER_FAULT) * size.faults
        && !budget.isHalfSpent()) {
      if (attempt(PlanMutator.on(best, rules, drawn, random))) {
        removeFaults();
        misses = 0;
      }
    }
  }

  private void removeParts() {
    removeFaults();
    DeltaDebugging.remove(
        () -> best.attempts(), fewer -> attempt(best.withAttempts(fewer)), budget);
    DeltaDebugging.remove(() -> best.reseeds(), fewer -> attempt(best.withReseeds(fewer)), budget);
  }

  private void lowerParameters() {
    drawn.forEach(
        (name, draw) -> {
          int value = draw.min();
          while (value < best.varied().getOrDefault(name, value)
              && !attempt(best.withVaried(name, value))) {
            value += Math.max(1, (draw.value() - value) / 2);
          }
        });
  }

  /** Cuts out stretches in which nothing planned begins or ends. */
  private void squeezeTime() {
    for (int i = moments().size() - 1; i > 0 && !budget.isSpent(); i--) {
      List<Long> moments = moments();
      if (i < moments.size()) {
        long start = moments.get(i - 1);
        long gap = moments.get(i) - start;
        if (gap >= ended / (isSlow ? 30 : 100)) {
          squeeze(start, gap);
        }
      }
    }
  }

  /** A cut shifts the rest of the run against its timers, so a long gap is worth several tries. */
  private void squeeze(long start, long gap) {
    int tries = gap > ended / 8 ? (isSlow ? SLOW_TRIES_FOR_LONG_GAP : TRIES_FOR_LONG_GAP) : 1;
    Rng random = Rng.of(best.seed(), "squeeze " + start);
    for (long least : List.of(gap / 64, gap / 8, gap / 2)) {
      for (int i = 0; i < tries; i++) {
        long kept = least + (i == 0 ? 0 : random.nextLong(gap / 8 + 1));
        if (attempt(cut(start + kept, gap - kept))) {
          return;
        }
      }
    }
  }

  private List<Long> moments() {
    SortedSet<Long> moments = new TreeSet<>(List.of(0L, Math.min(best.faultsEnd(), ended)));
    for (PlannedFault planned : best.plannedFaults()) {
      moments.add(planned.at());
      moments.add(planned.at() + planned.lasts());
    }
    best.attempts().stream().limit(50).forEach(attempt -> moments.add(attempt.at()));
    return List.copyOf(moments.headSet(Math.min(best.faultsEnd(), ended) + 1));
  }

  /** The plan without the stretch of time that starts at {@code start}. */
  private Plan cut(long start, long length) {
    LongUnaryOperator shift = time -> time <= start ? time : Math.max(start, time - length);
    List<PlannedFault> plannedFaults = new ArrayList<>();
    for (PlannedFault planned : best.plannedFaults()) {
      long at = shift.applyAsLong(planned.at());
      long lasts = shift.applyAsLong(planned.at() + planned.lasts()) - at;
      plannedFaults.add(
          planned.during(at, Math.max(lasts, rules.get(planned.rule()).shortest().toNanos())));
    }
    return best.withFaultsEnd(shift.applyAsLong(best.faultsEnd()))
        .withPlannedFaults(plannedFaults)
        .withWindows(
            map(
                best.windows(),
                s -> s.during(shift.applyAsLong(s.from()), shift.applyAsLong(s.until()))))
        .withAttempts(
            map(
                best.attempts(),
                a -> new Plan.Attempt(a.action(), shift.applyAsLong(a.at()), a.seed())))
        .withReseeds(
            map(best.reseeds(), t -> new Plan.Reseed(shift.applyAsLong(t.at()), t.seed())));
  }

  private static <T> List<T> map(List<T> list, UnaryOperator<T> change) {
    return list.stream().map(change).toList();
  }

  private void simplifyPlannedFaults() {
    for (int i = 0; i < best.plannedFaults().size(); i++) {
      for (PlannedFault simpler : simpler(best.plannedFaults().get(i))) {
        if (attempt(
            best.withPlannedFaults(DeltaDebugging.replace(best.plannedFaults(), i, simpler)))) {
          break;
        }
      }
    }
  }

  private List<PlannedFault> simpler(PlannedFault planned) {
    return FaultKind.of(rules.get(planned.rule())).simpler(planned);
  }

  /**
   * A fault can be needed only because it happens to tip some later race. So each is also removed
   * under other seeds, which tip the races at random.
   */
  private boolean removeWithOtherRandomBits() {
    int retries = isSlow ? SLOW_TRIES_PER_FAULT / 2 : RETRIES;
    for (int retry = 1; retry <= retries && !budget.isSpent(); retry++) {
      long seed = Mix.of(best.seed(), retry + 1000L * size.faults);
      for (int i = best.faults() - 1; i >= 0; i--) {
        int plannedFaults = best.plannedFaults().size();
        long at =
            i < plannedFaults
                ? best.plannedFaults().get(i).at()
                : best.windows().get(i - plannedFaults).from();
        Plan fewer = PlanMutator.without(best, i);
        List<Plan.Reseed> reseeds =
            new ArrayList<>(best.reseeds().stream().filter(turn -> turn.at() < at).toList());
        reseeds.add(new Plan.Reseed(at, seed));
        if (attempt(
            retry % 2 == 0
                ? fewer.withReseeds(reseeds)
                : fewer.withSeed(seed).withReseeds(List.of()))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean attempt(Plan candidate) {
    if (budget.isSpent() || rejected.contains(candidate)) {
      return false;
    }
    Launch launch = Launch.of(subject, candidate.varier(), fresh -> {});
    Simulator simulator = launch.simulator;
    isSlow = !simulator.world.allCan(Ability.RUN_CHEAPLY);
    CandidateCutoff cutoff = new CandidateCutoff(simulator, candidate, failure, onset);
    if (isSlow) {
      simulator.observe(cutoff);
    }
    PlannedRun.Outcome outcome = PlannedRun.run(launch, candidate, null);
    long cost =
        simulator.steps() + Math.min(MOST_EXTRA_STEPS, simulator.decisions.schedules.extraSteps());
    budget.spend(cost);
    Failure met = outcome.failure();
    if (!failure.isSameBugAs(met)) {
      rejected.add(candidate);
      if (met != null && !met.equals(CandidateCutoff.GIVEN_UP)) {
        listener.met(met, candidate, simulator.steps());
      }
      return false;
    }
    Plan trimmed = trim(outcome);
    int varied = trimmed.varied().values().stream().mapToInt(Integer::intValue).sum();
    Size found = new Size(trimmed.faults(), varied, trimmed.attempts().size(), simulator.steps());
    if (Size.ORDER.compare(found, size) > 0) {
      return false;
    }
    if (isSlow) {
      budget.limitRuns(MOST_SLOW_RUNS);
    }
    if (Size.ORDER.compare(found, size) < 0) {
      listener.met(requireNonNull(met), trimmed, found.steps);
    }
    best = trimmed;
    size = found;
    ended = outcome.ended();
    onset = cutoff.onset(outcome);
    hasSchedule =
        !simulator.world.allCan(Ability.REPLAY_BY_STEPS) && !outcome.launch().failedInScript();
    rules = simulator.world.faults;
    drawn = simulator.world.parameters.drawn();
    budget.improved(found.steps);
    return true;
  }

  /** Drops what came too late to matter, and the timed faults that found nothing to strike. */
  private static Plan trim(PlannedRun.Outcome outcome) {
    Plan plan = outcome.plan();
    long end = Math.min(plan.faultsEnd(), outcome.ended());
    Set<PlannedFault> struck = Set.copyOf(outcome.struck());
    // A triggered fault that struck nothing may still have used up a moment that another wanted.
    Predicate<PlannedFault> matters =
        s -> struck.contains(s) || (s.trigger() != PlannedFault.Trigger.TIME && s.at() <= end);
    return plan.withPlannedFaults(plan.plannedFaults().stream().filter(matters).toList())
        .withWindows(plan.windows().stream().filter(window -> window.from() <= end).toList())
        .withAttempts(plan.attempts().stream().filter(attempt -> attempt.at() <= end).toList());
  }
}
