package dev.orrery.internal.search.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.PropertyMonitor;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.engine.RunAudit;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.result.TraceHeaders;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part that all manners of replay share: the system as a trace has it, and the wording of their
 * results.
 */
final class ReplaySession {
  final Subject subject;
  final Trace trace;
  final List<Figures> figures = new ArrayList<>();

  /** The subject's parameters override the trace's. */
  ReplaySession(Subject subject, Trace trace) {
    this.subject =
        new Subject(subject.name(), subject.definition(), trace.header().parameters())
            .with(subject.parameters());
    this.trace = trace;
  }

  Launch launch() {
    return Launch.of(
        subject,
        Parameters.Varier.LEAST,
        Launch.recording(Recorder.Detail.FULL).andThen(RunAudit::attach));
  }

  /**
   * Whether only the plan can make the run again: hosts cannot be led step by step, or there are
   * none.
   */
  boolean goesByPlan(Launch launch) {
    return trace.header().plan() != null
        && (!launch.simulator.world.allCan(Ability.REPLAY_BY_STEPS) || trace.entries().isEmpty());
  }

  Plan plan() {
    JsonNode plan = trace.header().plan();
    if (plan == null) {
      throw new BadInputException(
          "the trace has no plan, because it came from "
              + trace.header().driver()
              + " and not from simulate");
    }
    return Plan.fromJson(plan);
  }

  /** How the trace's plan would now mean something else, or null if it would not. */
  @Nullable String misfit(Declarations world) {
    List<String> nodes = trace.header().nodes();
    Plan plan = plan();
    String misfit =
        plan.plannedFaults().stream()
            .map(PlannedFault::node)
            .filter(
                i ->
                    i >= 0
                        && i < nodes.size()
                        && (i >= world.nodes.size()
                            || !world.nodes.get(i).name().equals(nodes.get(i))))
            .findFirst()
            .map(i -> "node " + (i + 1) + " is no longer '" + nodes.get(i) + "'")
            .orElseGet(() -> plan.misfit(requireNonNull(trace.header().plan()), world));
    return misfit == null
        ? null
        : "the trace's plan goes by the order in which things are declared, and "
            + misfit
            + "; declare new ones after the old";
  }

  /** Whether a run broke what the trace's did. */
  boolean isAgain(@Nullable Failure failure) {
    return failure != null
        && failure.isViolation()
        && failure.property().equals(trace.outcome().property());
  }

  /** The result if the trace is the plan of a storm, which comes again. No step is recorded. */
  Optional<Result> stormAgain() {
    if (!trace.entries().isEmpty() || !Failure.isEndless(trace.outcome().property())) {
      return Optional.empty();
    }
    PlannedRun.Outcome run = PlannedRun.run(subject, plan(), simulator -> {});
    long steps = run.simulator().steps();
    String where = "violated again at " + (steps == 0 ? "the start" : "step " + Text.count(steps));
    return Optional.ofNullable(run.failure())
        .filter(this::isAgain)
        .map(
            failure ->
                Results.withoutTrace(failure, subject.name(), where, figures)
                    .with(new Figures.Length(steps))
                    .withTrace(trace));
  }

  Outcome inconclusive(String reason) {
    return Results.plain(Verdict.INCONCLUSIVE, subject.name(), reason).with(figures);
  }

  /** The result of a run that left the trace at a step, and so says nothing of its failure. */
  Result departed(Simulator simulator, String verb, long step, String why) {
    Entry entry = trace.entries().get((int) (step - trace.entries().get(0).number()));
    return inconclusive(verb + " at step " + step + " (" + StepText.phrase(entry) + "): " + why)
        .with(
            new Figures.Blocked(step),
            new Figures.Length(simulator.steps()),
            new Figures.Hash(Mix.hex(simulator.hash())));
  }

  /** The result of a run that has ended, which was made with the trace's own plan or none. */
  Result verdict(Launch launch, Map<String, Finding> findings, String note) {
    return verdict(launch, trace.header().plan(), findings, note);
  }

  Result verdict(
      Launch launch, @Nullable JsonNode plan, Map<String, Finding> findings, String note) {
    Simulator simulator = launch.simulator;
    Trace.Header old = trace.header();
    Trace.Header header =
        TraceHeaders.withTiming(
            launch.header(old.driver(), plan, old.about()), old.timed(), old.allowedDelay());
    Failure failure = simulator.failure();
    if (failure != null) {
      String where =
          (isAgain(failure) ? "violated again" : "fails")
              + " at step "
              + Text.count(simulator.steps());
      return launch.failure(header, note.isEmpty() ? where : where + "; " + note, figures);
    } else if (hasLostItsProperty(simulator.properties)) {
      return inconclusive(
          "the trace breaks '"
              + trace.outcome().property()
              + "', which the system no longer declares");
    }
    return launch.success(header, findings, note, figures);
  }

  /**
   * A property that a handler or a script asserts is declared nowhere, and may rightly go
   * unreached.
   */
  private boolean hasLostItsProperty(PropertyMonitor properties) {
    String property = trace.outcome().property();
    List<Entry> entries = trace.entries();
    boolean judged =
        !entries.isEmpty() && entries.get(entries.size() - 1).step() instanceof Step.Judge;
    boolean declared =
        judged || trace.outcome().detail() != null || trace.outcome().reason().isEmpty();
    return property != null && declared && !properties.declares(property);
  }
}
