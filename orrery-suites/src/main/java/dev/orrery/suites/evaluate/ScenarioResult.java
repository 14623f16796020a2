package dev.orrery.suites.evaluate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.evaluate.WorkflowScenario.Outcome;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of one scenario under one seed, which follows from its {@link ScenarioEvidence} alone.
 *
 * @param points crash points, those within a recovery among them
 * @param recovered crashed runs that completed
 * @param halted runs that ended in a certified halt
 * @param invariants every one that some run broke
 * @param crash where the first run that did not pass was crashed
 */
record ScenarioResult(
    WorkflowScenario scenario,
    long seed,
    Cause cause,
    long runs,
    long points,
    long recovered,
    long halted,
    long violated,
    long spoiled,
    List<String> invariants,
    String crash,
    String reason) {

  /** Who is to blame. Where runs differ, the later here prevails. */
  enum Cause {
    OK(Verdict.PASSED),
    UNTESTED(Verdict.INCONCLUSIVE),
    INFRA_FAULT(Verdict.ERROR),
    WORKFLOW_FAULT(Verdict.VIOLATED);

    final Verdict verdict;

    Cause(Verdict verdict) {
      this.verdict = verdict;
    }

    /** Whether the workflow was shown to be right or wrong. */
    boolean isDecided() {
      return this == OK || this == WORKFLOW_FAULT;
    }

    String words() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record CheckedRun(ScenarioEvidence.Entry entry, RunChecker.RunResult result) {
    Cause cause() {
      return causeOf(result);
    }

    boolean passedAs(Outcome outcome) {
      return cause() == Cause.OK && result.outcome() == outcome;
    }

    String reason() {
      if (cause() == Cause.UNTESTED) {
        return Objects.requireNonNull(result.untested());
      }
      return result.violations().isEmpty()
          ? Objects.requireNonNullElse(result.spoiled(), "the evidence of a run has no end")
          : result.violations().entrySet().stream()
              .map(broken -> broken.getKey().words + ": " + Text.clip(broken.getValue(), 2000))
              .collect(Collectors.joining("\n"));
    }
  }

  /** Who is to blame for one run. */
  static Cause causeOf(StepGraph graph, List<Observation> run) {
    return causeOf(RunChecker.of(graph, run));
  }

  private static Cause causeOf(RunChecker.RunResult result) {
    if (!result.violations().isEmpty()) {
      return Cause.WORKFLOW_FAULT;
    } else if (result.untested() != null) {
      return Cause.UNTESTED;
    }
    return result.spoiled() != null || result.outcome() == null ? Cause.INFRA_FAULT : Cause.OK;
  }

  static ScenarioResult of(ScenarioEvidence evidence) {
    WorkflowScenario scenario = evidence.graph.scenario;
    List<CheckedRun> all =
        evidence.entries().stream()
            .map(
                entry -> new CheckedRun(entry, RunChecker.of(evidence.graph, entry.observations())))
            .toList();
    Cause worst =
        all.stream().map(CheckedRun::cause).max(Comparator.naturalOrder()).orElse(Cause.OK);
    Optional<CheckedRun> first =
        all.stream().filter(checked -> worst != Cause.OK && checked.cause() == worst).findFirst();
    long points = evidence.points();
    boolean uncrashed =
        worst == Cause.OK
            && (all.isEmpty()
                || (points == 0
                    && scenario.expected() == Outcome.CRASH_RECOVERED
                    && scenario.openIntent() == null));
    return new ScenarioResult(
        scenario,
        evidence.seed,
        uncrashed ? Cause.INFRA_FAULT : worst,
        runs(all, checked -> true),
        points,
        runs(all, checked -> checked.passedAs(Outcome.CRASH_RECOVERED)),
        runs(all, checked -> checked.passedAs(Outcome.HALT)),
        runs(all, checked -> checked.cause() == Cause.WORKFLOW_FAULT),
        runs(all, checked -> checked.cause() == Cause.INFRA_FAULT),
        all.stream()
            .flatMap(checked -> checked.result.violations().keySet().stream())
            .map(broken -> broken.words)
            .distinct()
            .toList(),
        first.map(checked -> checked.entry.first()).orElse(""),
        uncrashed ? "no crash was tried" : first.map(CheckedRun::reason).orElse(""));
  }

  private static long runs(List<CheckedRun> all, Predicate<CheckedRun> chosen) {
    return all.stream().filter(chosen).mapToLong(checked -> checked.entry.cases().size()).sum();
  }

  @Nullable String property() {
    return invariants.isEmpty() ? null : invariants.get(0);
  }

  /** Such as {@code pipeline-recovers, seed 00000001, crash after send...}. */
  String place() {
    return scenario.name() + ", seed " + Seeds.format(seed) + (crash.isEmpty() ? "" : ", " + crash);
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object().put("scenario", scenario.name()).put("seed", Seeds.format(seed));
    json.put("shape", Text.word(scenario.shape())).put("expected", Text.word(scenario.expected()));
    json.put("verdict", Text.word(cause.verdict)).put("cause", cause.words());
    json.put("runs", runs).put("points", points).put("recovered", recovered).put("halted", halted);
    json.put("violated", violated).put("spoiled", spoiled);
    if (!invariants.isEmpty()) {
      json.put("property", property()).set("invariants", Json.of(invariants));
    }
    return cause == Cause.OK ? json : json.put("crash", crash).put("reason", reason);
  }
}
