package dev.orrery.suites.evaluate;

import dev.orrery.Subject;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.search.sweep.Baseline;
import dev.orrery.internal.search.sweep.CrashCases;
import dev.orrery.internal.spi.Failure;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one scenario in simulation: with no crash, at every crash point, and in every recovery. */
final class SimulatedSweep {
  /** Crash points in a row at which a crash leaves just the same, so that one's runs do for all. */
  private record PointRange(long first, long last) {
    CrashCase crashCase(int disk) {
      return CrashCase.simulated(first, last, disk);
    }
  }

  /** A first crash, and the points of its recovery. */
  private record FirstCrash(
      CrashCase crashCase, PointFault pointFault, List<PointRange> recovery) {}

  private final ScenarioEvidence evidence;
  private final Supplier<? extends Workflow> workflows;
  private final Baseline baseline;
  private final CrashCases cases;
  private final BooleanSupplier stop;
  private final List<FirstCrash> survived = new ArrayList<>();
  private @Nullable FailingRun firstFailure;

  SimulatedSweep(
      ScenarioEvidence evidence, Supplier<? extends Workflow> workflows, BooleanSupplier stop) {
    this.evidence = evidence;
    this.stop = stop;
    this.workflows = workflows;
    baseline = baselineOf(evidence.graph, evidence.seed, workflows);
    cases =
        new CrashCases(
            baseline, Stage.WORKFLOW, Stage.DOWNTIME.toNanos(), CrashCases.USUAL_OUTCOMES);
  }

  private static Baseline baselineOf(
      StepGraph graph, long seed, Supplier<? extends Workflow> workflows) {
    Stage stage = new Stage(graph, workflows);
    Plan plan =
        new Plan(
            seed,
            new TreeMap<>(),
            stage.timeLimit().toNanos(),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    return new Baseline(Subject.of(graph.scenario.name(), stage), plan);
  }

  /** Fills the evidence. It belongs on a watched thread. */
  void run(boolean secondCrash) {
    FailingRun broken = baseline.confirm(List.of());
    if (broken != null && !broken.failure().isViolation()) {
      evidence.add(
          CrashCase.NONE,
          () -> "no crash",
          List.of(new Observation.Spoiled(broken.failure().reason())));
      return;
    }
    PlannedRun.Outcome uncrashed = baseline.run(List.of());
    add(CrashCase.NONE, uncrashed);
    if (!evidence.graph.scenario.allowsHalt() || firstFailure != null) {
      return;
    } else if (!evidence.hasRequest() && !takesAStepUnobstructed()) {
      evidence.add(CrashCase.NONE, () -> "no crash", List.of(Observation.Untested.NEVER_RAN));
      return;
    }
    ranges(uncrashed, uncrashed.crashPoints().crashPoints(workflow(uncrashed)))
        .forEach(this::crashFirst);
    if (secondCrash && firstFailure == null) {
      survived.forEach(first -> first.recovery.forEach(points -> crashAgain(first, points)));
    }
  }

  /** A halt that asks for nothing looks just like a workflow that does not run. */
  private boolean takesAStepUnobstructed() {
    StepGraph graph = new StepGraph(evidence.graph.scenario.unobstructed());
    PlannedRun.Outcome run = baselineOf(graph, evidence.seed, workflows).run(List.of());
    return Stage.observations(run.simulator().evidenceLog.events).stream()
        .anyMatch(Observation.Received.class::isInstance);
  }

  private static NodeState workflow(PlannedRun.Outcome run) {
    return run.simulator().world.node(Stage.WORKFLOW);
  }

  private static List<PointRange> ranges(PlannedRun.Outcome run, long points) {
    List<PointRange> ranges = new ArrayList<>();
    NodeState node = workflow(run);
    long first = 0;
    for (long next = 1; next <= points; next++) {
      if (next == points || !run.crashPoints().isEquivalent(node, next)) {
        ranges.add(new PointRange(first, next - 1));
        first = next;
      }
    }
    return ranges;
  }

  private void crashFirst(PointRange points) {
    crash(
        List.of(),
        points,
        (run, disk, of) -> {
          add(points.crashCase(disk), run);
          List<PointRange> recovery =
              ranges(run, run.crashPoints().recoveryPoints(CrashCases.USUAL_RECOVERY));
          survived.add(
              new FirstCrash(points.crashCase(disk), run.plan().pointFaults().get(0), recovery));
        });
  }

  private void crashAgain(FirstCrash first, PointRange points) {
    crash(
        List.of(first.pointFault),
        points,
        (run, disk, of) -> add(first.crashCase.then(points.crashCase(disk)), run));
  }

  private void crash(List<PointFault> earlier, PointRange points, CrashCases.Visitor visitor) {
    if (!stop.getAsBoolean()) {
      cases.strike(earlier, points.first, visitor);
    }
  }

  private void add(CrashCase crashCase, PlannedRun.Outcome run) {
    List<Observation> seen = Stage.observations(run.simulator().evidenceLog.events);
    Failure failure = run.failure();
    if (failure != null && !failure.isViolation()) {
      seen.add(new Observation.Spoiled(failure.reason()));
    } else if (failure != null && run.findings().isEmpty()) {
      String reason =
          failure.property().equals(Stage.ENDS) ? "the workflow never ended" : failure.reason();
      seen.add(new Observation.Broke(reason, false));
    } else if (run.crashPoints().struck().size() < run.plan().pointFaults().size()) {
      seen.add(
          new Observation.Spoiled(
              DeterminismCheck.error("a later run never reached crash point " + crashCase.label())
                  .reason()));
    }
    if (firstFailure == null && failure != null && failure.isViolation()) {
      firstFailure = baseline.failingRunOf(run);
    }
    evidence.add(
        crashCase,
        () -> run.plan().pointFaults().isEmpty() ? "no crash" : CrashCases.describe(run),
        seen);
  }

  /** Notes a handler that never returned. Its stack is left out, since that differs each time. */
  void hung(Watchdog.Hang hang) {
    firstFailure = firstFailure == null ? baseline.failingRunOf(hang) : firstFailure;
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
    if (firstFailure == null) {
      return null;
    }
    Subject subject = whole.with(Corpus.SCENARIO, evidence.graph.scenario.name());
    return new Baseline(subject, baseline.plan())
        .explain(firstFailure, "evaluate", false, () -> false, found -> {}, List.of())
        .trace();
  }
}
