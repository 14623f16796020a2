package dev.orrery.internal.shrink;

import static java.util.Objects.requireNonNull;

import dev.orrery.Subject;
import dev.orrery.internal.follow.Wanted;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Recorder;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Shrinks one failing run: its plan, and then, where that is sound, its steps. */
final class Descent {
  // As much as a reader takes in at one sitting.
  private static final int FEW_STEPS = 60;
  private static final int FEW_FAULTS = 6;

  private final Subject subject;
  private final Failure failure;
  private final Budget planBudget;
  private final Budget stepBudget;
  private final PlanShrinker plans;
  private final ShrinkListener listener;
  private volatile @Nullable StepShrinker steps;
  private boolean hasHosts;

  Descent(
      Subject subject,
      Plan plan,
      Failure failure,
      BooleanSupplier stop,
      LongConsumer shrunk,
      ShrinkListener listener) {
    this.listener = listener;
    this.subject = subject;
    this.failure = failure;
    this.planBudget = new Budget(3_000_000, 4_000, stop, shrunk);
    this.stepBudget = new Budget(4_000_000, 40_000, stop, shrunk);
    this.plans = new PlanShrinker(subject, plan, failure, planBudget, listener);
  }

  void run() {
    plans.shrink();
    if (stepBudget.isSpent()) {
      return;
    }
    Launch launch =
        PlannedRun.run(subject, plans.best(), Launch.recording(Recorder.Detail.STEPS)).launch();
    Machine machine = launch.machine;
    hasHosts = machine.hasHosts();
    // Leaving out steps of the healed phase would make any system look stuck.
    boolean liveness =
        machine.properties.liveness.stream().anyMatch(p -> p.name().equals(failure.property()));
    if (!liveness && !hasHosts && !launch.failedInScript()) {
      List<Wanted> all = Wanted.of(requireNonNull(machine.recorder).entries(), launch.scripted);
      StepShrinker shrinker =
          new StepShrinker(subject, plans.best().varier(), failure, stepBudget, listener);
      steps = shrinker;
      shrinker.shrink(all);
    }
  }

  /** Whether another descent is worth its cost, which it never is with hosts. */
  boolean endedHigh() {
    List<Wanted> left = steps();
    return left != null ? left.size() > FEW_STEPS : !hasHosts && plan().faults() > FEW_FAULTS;
  }

  boolean endedBelow(Descent other) {
    List<Wanted> mine = steps();
    List<Wanted> theirs = other.steps();
    if (theirs == null) {
      return plan().faults() < other.plan().faults();
    }
    return mine != null && mine.size() < theirs.size();
  }

  Plan plan() {
    return plans.best();
  }

  @Nullable List<Wanted> steps() {
    StepShrinker shrinker = steps;
    return shrinker == null ? null : shrinker.best();
  }
}
