package dev.orrery.internal.sweep;

import dev.orrery.internal.plan.Cue;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.plan.Prompter;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.simulate.Tally;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Slot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the runs at one crash point have shown. One thread at a time fills it in. */
final class PointReport {
  static final List<String> COLUMNS = List.of("crash", "power loss", "again in recovery");

  /** A first crash that the system survived, and how many points its recovery has. */
  private record Survived(Cue cue, long recoveryPoints) {}

  final Slot slot;
  final long index;
  Tally tally = new Tally();
  @Nullable Find find;
  String findPlace = "";
  boolean sampled;

  private final CrashCases cases;
  private final long point;
  private final List<Survived> survived = new ArrayList<>();
  private final List<SweepMap.Cell> cells =
      new ArrayList<>(Collections.nCopies(COLUMNS.size(), SweepMap.Cell.NOT_RUN));
  private Prompter.@Nullable Crash crash;

  PointReport(CrashCases cases, Slot slot, long index, long point) {
    this.cases = cases;
    this.slot = slot;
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
              List<Prompter.Crash> struck = run.prompter().struck();
              crash = struck.isEmpty() ? crash : struck.get(0);
              if (outcome == 0 && slot.hasEnded() && point == Cue.AT_END) {
                return;
              }
              if (add(Math.min(outcome, 1), run)) {
                survived.add(
                    new Survived(
                        run.plan().cues().get(0), run.prompter().recoveryPoints(recovery)));
              }
            });
  }

  /** Follows each of those with another at each point of its recovery. */
  void strikeAgain(BooleanSupplier stop) {
    tally = new Tally();
    for (Survived first : survived) {
      for (long again = 0; again < first.recoveryPoints && !stop.getAsBoolean(); again++) {
        sampled |= cases.strike(List.of(first.cue), again, (run, outcome, of) -> add(2, run));
      }
    }
  }

  void hung(Find hang) {
    List<Cue> cues = hang.plan() == null ? List.of() : hang.plan().cues();
    boolean power = !cues.isEmpty() && cues.get(0).kind() == Cue.Kind.POWER_LOSS;
    tally.runs++;
    record(cues.size() > 1 ? 2 : power ? 1 : 0, hang, "crash at point " + index);
  }

  private boolean add(int column, PlannedRun.Outcome run) {
    tally.add(Mix.of(slot.key + index, tally.runs), run);
    Find found = cases.baseline().findOf(run);
    if (found == null && column < 2 && run.prompter().struck().isEmpty()) {
      Failure fickle = Determinism.error("a later run never reached crash point " + index);
      found = new Find(1, run.plan().seed(), run.plan(), fickle, run.machine().steps());
    }
    record(column, found, found == null ? "" : CrashCases.describe(run));
    return found == null;
  }

  private void record(int column, @Nullable Find found, String place) {
    cells.set(column, cells.get(column).plus(found == null ? null : found.failure()));
    if (find == null && found != null) {
      find = found;
      findPlace = place;
    }
  }

  SweepMap.Point toPoint() {
    return crash == null
        ? new SweepMap.Point(slot.name(), index, 0, 0, "", List.copyOf(cells))
        : new SweepMap.Point(
            slot.name(), index, crash.step(), crash.nanos(), crash.place(), List.copyOf(cells));
  }
}
