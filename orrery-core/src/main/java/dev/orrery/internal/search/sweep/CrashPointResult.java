package dev.orrery.internal.search.sweep;

import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.fault.CrashPointTracker;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.result.SweepMap;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.random.Tally;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The result of the runs at one crash point. One thread at a time fills it in. */
final class CrashPointResult {
  static final List<String> COLUMNS = List.of("crash", "power loss", "again in recovery");

  /** A first crash that the system survived, and how many points its recovery has. */
  private record Survived(PointFault pointFault, long recoveryPoints) {}

  final NodeState node;
  final long index;
  Tally tally = new Tally();
  @Nullable FailingRun failingRun;
  String findPlace = "";
  boolean sampled;

  private final CrashCases cases;
  private final long point;
  private final List<Survived> survived = new ArrayList<>();
  private final List<SweepMap.Cell> cells =
      new ArrayList<>(Collections.nCopies(COLUMNS.size(), SweepMap.Cell.NOT_RUN));
  private CrashPointTracker.@Nullable Crash crash;

  CrashPointResult(CrashCases cases, NodeState node, long index, long point) {
    this.cases = cases;
    this.node = node;
    this.index = index;
    this.point = point;
  }

  /** Crashes the node at this point, and cuts its power. */
  void strikeOnce(int recovery) {
    sampled |=
        cases.strike(
            List.of(),
            point,
            (run, outcome, of) -> {
              List<CrashPointTracker.Crash> struck = run.crashPoints().struck();
              crash = struck.isEmpty() ? crash : struck.get(0);
              if (outcome == 0 && node.hasEnded() && point == PointFault.AT_END) {
                return;
              }
              if (add(Math.min(outcome, 1), run)) {
                survived.add(
                    new Survived(
                        run.plan().pointFaults().get(0),
                        run.crashPoints().recoveryPoints(recovery)));
              }
            });
  }

  /** Follows each of those with another at each point of its recovery. */
  void strikeAgain(BooleanSupplier stop) {
    tally = new Tally();
    for (Survived first : survived) {
      for (long again = 0; again < first.recoveryPoints && !stop.getAsBoolean(); again++) {
        sampled |=
            cases.strike(List.of(first.pointFault), again, (run, outcome, of) -> add(2, run));
      }
    }
  }

  void hung(FailingRun hang) {
    List<PointFault> pointFaults = hang.plan() == null ? List.of() : hang.plan().pointFaults();
    boolean power =
        !pointFaults.isEmpty() && pointFaults.get(0).kind() == PointFault.Kind.POWER_LOSS;
    tally.runs++;
    record(pointFaults.size() > 1 ? 2 : power ? 1 : 0, hang, "crash at point " + index);
  }

  private boolean add(int column, PlannedRun.Outcome run) {
    tally.add(Mix.of(node.key + index, tally.runs), run);
    FailingRun found = cases.baseline().failingRunOf(run);
    if (found == null && column < 2 && run.crashPoints().struck().isEmpty()) {
      Failure nondeterminism =
          DeterminismCheck.error("a later run never reached crash point " + index);
      found =
          new FailingRun(1, run.plan().seed(), run.plan(), nondeterminism, run.simulator().steps());
    }
    record(column, found, found == null ? "" : CrashCases.describe(run));
    return found == null;
  }

  private void record(int column, @Nullable FailingRun found, String place) {
    cells.set(column, cells.get(column).plus(found == null ? null : found.failure()));
    if (failingRun == null && found != null) {
      failingRun = found;
      findPlace = place;
    }
  }

  SweepMap.Point toPoint() {
    return crash == null
        ? new SweepMap.Point(node.name(), index, 0, 0, "", List.copyOf(cells))
        : new SweepMap.Point(
            node.name(), index, crash.step(), crash.nanos(), crash.place(), List.copyOf(cells));
  }
}
