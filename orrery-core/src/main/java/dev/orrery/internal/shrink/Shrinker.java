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
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks the plan, and then, where that is sound, the steps. Effort is counted in steps and never
 * in time, so the result is the same on any machine.
 */
public final class Shrinker {
  private final Subject subject;
  private final Failure failure;
  private final Budget planBudget;
  private final Budget stepBudget;
  private final PlanShrinker plans;
  private volatile @Nullable StepShrinker steps;

  public Shrinker(
      Subject subject,
      Plan plan,
      Failure failure,
      BooleanSupplier interrupted,
      Consumer<String> progress) {
    this.subject = subject;
    this.failure = failure;
    this.planBudget = new Budget(3_000_000, 4_000, interrupted, progress);
    this.stepBudget = new Budget(4_000_000, 40_000, interrupted, progress);
    this.plans = new PlanShrinker(subject, plan, failure, planBudget);
  }

  public void shrink() {
    try {
      Watchdog.call(this::shrinkBoth);
    } catch (Watchdog.Hang hang) {
      // A smaller run met another bug, one that hangs. The smallest so far stands.
      planBudget.cancel();
      stepBudget.cancel();
    }
  }

  private boolean shrinkBoth() {
    plans.shrink();
    Launch launch =
        PlannedRun.run(subject, plans.best(), Launch.recording(Recorder.Detail.STEPS)).launch();
    Machine machine = launch.machine;
    // Leaving out steps of the healed phase would make any system look stuck.
    boolean liveness =
        machine.properties.liveness.stream().anyMatch(p -> p.name().equals(failure.property()));
    if (!liveness && !machine.hasHosts() && !launch.failedInScript()) {
      List<Wanted> all = Wanted.of(requireNonNull(machine.recorder).entries(), launch.scripted);
      StepShrinker shrinker = new StepShrinker(subject, plans.best().varier(), failure, stepBudget);
      steps = shrinker;
      shrinker.shrink(all);
    }
    return true;
  }

  public Plan plan() {
    return plans.best();
  }

  /** Fewer steps than the plan makes, or null if its own must do. */
  public @Nullable List<Wanted> steps() {
    StepShrinker shrinker = steps;
    return shrinker == null ? null : shrinker.best();
  }
}
