package dev.orrery.suites.evaluate;

import dev.orrery.Subject;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.runs.CrashRuns;
import dev.orrery.internal.runs.CrashRuns.Crashes;
import dev.orrery.internal.runs.CrashRuns.Points;
import dev.orrery.internal.runs.CrashRuns.Run;
import dev.orrery.internal.spi.Failure;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs one scenario in simulation: with no crash, at every crash point, and in every recovery. */
final class SimulatedSweep {
  /** A first crash, and the points of its recovery. */
  private record FirstCrash(CrashCase crashCase, Crashes crashes, List<Points> recovery) {}

  private final ScenarioEvidence evidence;
  private final Stage.Engine engine;
  private final CrashRuns runs;
  private final BooleanSupplier stop;
  private final List<FirstCrash> survived = new ArrayList<>();
  private boolean stuck;

  SimulatedSweep(ScenarioEvidence evidence, Stage.Engine engine, BooleanSupplier stop) {
    this.evidence = evidence;
    this.stop = stop;
    this.engine = engine;
    this.runs = runsOf(evidence.graph);
  }

  private CrashRuns runsOf(StepGraph graph) {
    Stage stage = new Stage(graph, engine);
    return new CrashRuns(
        Subject.of(graph.scenario.name(), stage),
        evidence.seed,
        stage.timeLimit(),
        Stage.WORKFLOW,
        Stage.DOWNTIME);
  }

  /** Fills the evidence. It belongs on a watched thread. */
  void run(boolean secondCrash) {
    Optional<Failure> broken = runs.confirm();
    if (broken.isPresent()) {
      evidence.add(
          CrashCase.NONE,
          () -> "no crash",
          List.of(new Observation.Spoiled(broken.get().reason())));
      return;
    }
    Run uncrashed = runs.uncrashed();
    add(CrashCase.NONE, uncrashed);
    if (!evidence.graph.scenario.allowsHalt() || runs.hasViolation()) {
      return;
    } else if (!evidence.hasRequest() && !takesAStepUnobstructed()) {
      evidence.add(CrashCase.NONE, () -> "no crash", List.of(Observation.Untested.NEVER_RAN));
      return;
    }
    uncrashed.crashPoints().forEach(this::crashFirst);
    if (secondCrash && !runs.hasViolation()) {
      survived.forEach(first -> first.recovery.forEach(points -> crashAgain(first, points)));
    }
  }

  /** A halt that asks for nothing looks just like a workflow that does not run. */
  private boolean takesAStepUnobstructed() {
    Run run = runsOf(new StepGraph(evidence.graph.scenario.unobstructed())).uncrashed();
    return Stage.observations(run.events()).stream()
        .anyMatch(Observation.Received.class::isInstance);
  }

  private void crashFirst(Points points) {
    crash(
        Crashes.NONE,
        points,
        (run, disk) -> {
          add(caseOf(points, disk), run);
          survived.add(new FirstCrash(caseOf(points, disk), run.crashes(), run.recoveryPoints()));
        });
  }

  private void crashAgain(FirstCrash first, Points points) {
    crash(
        first.crashes, points, (run, disk) -> add(first.crashCase.then(caseOf(points, disk)), run));
  }

  private void crash(Crashes earlier, Points points, CrashRuns.Visitor visitor) {
    if (!stop.getAsBoolean() && !stuck) {
      runs.strike(earlier, points.first(), visitor);
    }
  }

  private static CrashCase caseOf(Points points, int disk) {
    return CrashCase.simulated(points.first(), points.last(), disk);
  }

  private void add(CrashCase crashCase, Run run) {
    List<Observation> seen = Stage.observations(run.events());
    Failure failure = run.failure();
    if (failure != null && !failure.isViolation()) {
      seen.add(new Observation.Spoiled(failure.reason()));
    } else if (failure != null && !run.wasChecked()) {
      String reason =
          failure.property().equals(Stage.ENDS) ? "the workflow never ended" : failure.reason();
      seen.add(new Observation.Broke(reason, false));
    } else {
      run.missedCrash(crashCase::label)
          .ifPresent(error -> seen.add(new Observation.Spoiled(error.reason())));
    }
    stuck |= seen.stream().anyMatch(Observation::isStuck);
    evidence.add(
        crashCase, () -> run.crashes().isEmpty() ? "no crash" : run.describeCrashes(), seen);
  }

  /** Notes a handler that never returned. Its stack is left out, since that differs each time. */
  void hung(Watchdog.Hang hang) {
    runs.hung(hang);
    evidence.add(
        CrashCase.HANG,
        () -> "",
        List.of(new Observation.Broke("a handler of the workflow does not return", true)));
  }

  /**
   * The trace of the first violation, if there was one.
   *
   * @param whole the evaluation's own definition, under which the trace can be replayed by name
   */
  @Nullable Trace trace(Subject whole) {
    return runs.traceOfViolation(
        engine.replayable(whole).with(Corpus.SCENARIO, evidence.graph.scenario.name()), "evaluate");
  }
}
