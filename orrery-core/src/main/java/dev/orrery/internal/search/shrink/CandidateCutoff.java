package dev.orrery.internal.search.shrink;

import dev.orrery.evidence.Check;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.NetworkFaultWindow;
import dev.orrery.internal.engine.RunObserver;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Failure;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives up on a slow candidate that is unlikely to fail. Most candidates pass, and would spend most
 * of their time doing so after their last fault.
 *
 * <p>A run is looked at a few times, at doubling distances from its last fault. It is given up at a
 * look later than the one by which the best run had failed, or had come to show its failure for
 * good. A wrong guess costs a smaller run and never a verdict, since only a run that goes on to
 * fail is accepted.
 */
final class CandidateCutoff implements RunObserver {
  /** What a run that is given up ends with. */
  static final Failure GIVEN_UP = Failure.error("the run shows no sign of the failure");

  /** The first look comes after this share of a run's length. */
  private static final int FIRST_LOOK = 64;

  /**
   * How a failure came about in the best run.
   *
   * @param origin when its plan began
   * @param lastFault when its last fault ended, or the run if that was sooner, from the origin
   * @param ended when it failed, from the origin
   * @param look the first look by which it had failed, or from which it always showed the failure
   * @param isJudgedLast whether the failure is one that is declared only when a run is over
   */
  record Onset(long origin, long lastFault, long ended, int look, boolean isJudgedLast) {}

  private final Simulator simulator;
  private final String property;
  private final Plan plan;
  private final @Nullable Onset best;
  private final long lastFault;
  private final long firstDistance;
  private int looks;
  private int showsFrom;

  /** Watches a candidate, which is run whole if there is no best run yet. */
  CandidateCutoff(Simulator simulator, Plan plan, Failure failure, @Nullable Onset best) {
    this.simulator = simulator;
    this.property = failure.property();
    this.plan = plan;
    this.best = best;
    this.firstDistance =
        Math.max(1, (plan.faultsEnd() + simulator.world.healedPhase()) / FIRST_LOOK);
    long own =
        best == null
            ? lastFault(plan)
            : Math.min(Math.max(lastFault(plan), best.lastFault), 2 * best.ended);
    this.lastFault = Math.min(own, plan.faultsEnd());
  }

  private static long lastFault(Plan plan) {
    return Stream.of(
            plan.plannedFaults().stream()
                .map(fault -> fault.at() + Math.min(fault.lasts(), plan.faultsEnd())),
            plan.windows().stream().map(NetworkFaultWindow::until),
            plan.attempts().stream().map(Plan.Attempt::at))
        .flatMap(times -> times)
        .reduce(0L, Math::max);
  }

  @Override
  public void stepEnded() {
    long since = simulator.now() - (best == null ? 0 : best.origin) - lastFault;
    if (since / firstDistance < 1L << looks || simulator.hasFailed()) {
      return;
    }
    looks = Long.SIZE - Long.numberOfLeadingZeros(since / firstDistance);
    if ((best != null && !best.isJudgedLast) || !showsFailure()) {
      showsFrom = looks;
      if (best != null && looks > best.look + 1) {
        simulator.fail(GIVEN_UP);
      }
    }
  }

  /** Whether the property would be broken if it were judged now. */
  private boolean showsFailure() {
    Check check = simulator.properties.checks().get(property);
    try {
      return check != null
          ? check.check(simulator.evidenceLog.evidence()).kind() == Finding.Kind.VIOLATED
          : simulator.properties.livenessProperties().stream()
              .anyMatch(named -> named.name().equals(property) && !named.effect().getAsBoolean());
    } catch (RuntimeException | AssertionError e) {
      // It was written for a system that has healed.
      return false;
    }
  }

  /** What this run, which has failed, tells the candidates after it. */
  Onset onset(PlannedRun.Outcome outcome) {
    boolean isJudgedLast = outcome.ended() >= plan.faultsEnd() + simulator.world.healedPhase();
    return new Onset(
        simulator.now() - outcome.ended(),
        Math.min(Math.min(lastFault(plan), plan.faultsEnd()), outcome.ended()),
        outcome.ended(),
        isJudgedLast ? showsFrom : looks,
        isJudgedLast);
  }
}
