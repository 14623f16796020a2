package dev.orrery.suites.evaluate;

import dev.orrery.Subject;
import dev.orrery.internal.plan.Cue;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.sweep.Baseline;
import dev.orrery.internal.sweep.CrashCases;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one scenario in simulation: with no crash, at every crash point, and in every recovery. */
final class SimulatedSweep {
  /** A first crash, and how many points its recovery has. */
  private record Survived(String crashCase, Cue cue, long recoveryPoints) {}

  private final Dossier dossier;
  private final Baseline baseline;
  private final CrashCases cases;
  private final BooleanSupplier stop;
  private final List<Survived> survived = new ArrayList<>();
  private @Nullable Find firstFailure;

  SimulatedSweep(Dossier dossier, Supplier<? extends Workflow> workflows, BooleanSupplier stop) {
    this.dossier = dossier;
    this.stop = stop;
    Stage stage = new Stage(dossier.graph, workflows);
    Plan plan =
        new Plan(
            dossier.seed,
            new TreeMap<>(),
            stage.patience().toNanos(),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    baseline = new Baseline(Subject.of(dossier.graph.scenario.name(), stage), plan);
    cases =
        new CrashCases(
            baseline, Stage.WORKFLOW, Stage.DOWNTIME.toNanos(), CrashCases.USUAL_OUTCOMES);
  }

  /** Fills the dossier. It belongs on a watched thread. */
  void run(boolean secondCrash) {
    Find broken = baseline.confirm(List.of());
    if (broken != null && !broken.failure().isViolation()) {
      dossier.add(
          Dossier.NO_CRASH,
          () -> "no crash",
          List.of(new Observation.Spoiled(broken.failure().reason())));
      return;
    }
    PlannedRun.Outcome calm = baseline.run(List.of());
    add(Dossier.NO_CRASH, calm);
    if (!dossier.graph.scenario.allowsHalt()) {
      return;
    }
    long points =
        firstFailure != null
            ? 0
            : calm.prompter().crashPoints(calm.machine().world.slot(Stage.WORKFLOW));
    for (long point = 0; point < points && !stop.getAsBoolean(); point++) {
      strikeFirst(point);
    }
    if (secondCrash && firstFailure == null) {
      survived.forEach(this::strikeAgain);
    }
  }

  private void strikeFirst(long point) {
    cases.strike(
        List.of(),
        point,
        (run, disk, of) -> {
          String crashCase = crashCase(point, disk);
          add(crashCase, run);
          survived.add(
              new Survived(
                  crashCase,
                  run.plan().cues().get(0),
                  run.prompter().recoveryPoints(CrashCases.USUAL_RECOVERY)));
        });
  }

  private void strikeAgain(Survived first) {
    for (long again = 0; again < first.recoveryPoints && !stop.getAsBoolean(); again++) {
      long point = again;
      cases.strike(
          List.of(first.cue),
          point,
          (run, disk, of) -> add(first.crashCase + "+" + crashCase(point, disk), run));
    }
  }

  private static String crashCase(long point, int disk) {
    return disk == 0 ? "c" + point : "p" + point + "." + disk;
  }

  private void add(String crashCase, PlannedRun.Outcome run) {
    List<Observation> seen = Stage.observations(run.machine().journal.events);
    Failure failure = run.failure();
    if (failure != null && !failure.isViolation()) {
      seen.add(new Observation.Spoiled(failure.reason()));
    } else if (failure != null && run.findings().isEmpty()) {
      String reason =
          failure.property().equals(Stage.ENDS) ? "the workflow never ended" : failure.reason();
      seen.add(new Observation.Broke(reason, false));
    } else if (run.prompter().struck().size() < run.plan().cues().size()) {
      seen.add(
          new Observation.Spoiled(
              Determinism.error("a later run never reached crash point " + crashCase).reason()));
    }
    if (firstFailure == null && failure != null && failure.isViolation()) {
      firstFailure = baseline.findOf(run);
    }
    dossier.add(
        crashCase, () -> run.plan().cues().isEmpty() ? "no crash" : CrashCases.describe(run), seen);
  }

  /** Notes a handler that never returned. Its stack is left out, since that differs each time. */
  void hung(Watchdog.Hang hang) {
    firstFailure = firstFailure == null ? baseline.findOf(hang) : firstFailure;
    dossier.add(
        "hang",
        () -> "",
        List.of(new Observation.Broke("a handler of the workflow does not return", true)));
  }

  /**
   * The trace of the first violation, if there was one.
   *
   * @param whole the evaluation's own definition, under which the trace can be replayed by name
   */
  @Nullable Trace trace(Subject whole) {
    if (firstFailure == null) {
      return null;
    }
    Subject subject = whole.with(Corpus.SCENARIO, dossier.graph.scenario.name());
    return new Baseline(subject, baseline.plan())
        .explain(firstFailure, "evaluate", false, () -> false, Json.object())
        .trace();
  }
}
