package dev.orrery.suites.evaluate;

import dev.orrery.internal.result.EvaluationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.evaluate.ScenarioResult.Cause;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** The totals, the table and the overall cause of an evaluation's results. */
record ResultSummary(List<ScenarioResult> results) {
  /**
   * A violation is certain whatever else went wrong, so it prevails over an infrastructure fault.
   */
  Cause cause() {
    return results.stream()
        .map(ScenarioResult::cause)
        .max(Comparator.naturalOrder())
        .orElse(Cause.OK);
  }

  /** The first result that has the {@link #cause()}, unless all is well. */
  Optional<ScenarioResult> firstWorst() {
    Cause cause = cause();
    return results.stream()
        .filter(result -> cause != Cause.OK && result.cause() == cause)
        .findFirst();
  }

  /** Such as {@code passed}, to follow the workflow's name. */
  String outcome() {
    return firstWorst()
        .map(
            result ->
                switch (result.cause()) {
                      case WORKFLOW_FAULT -> "violated '" + result.property() + "'";
                      case INFRA_FAULT -> "met an infrastructure fault";
                      case UNTESTED, OK -> "was not tested";
                    }
                    + " in "
                    + result.scenario().name())
        .orElse("passed");
  }

  /** Such as {@code 13 scenarios, 900 crash points, 2,000 runs}. */
  String totals() {
    return Text.count(byScenario().size(), "scenario")
        + ", "
        + Text.count(sum(ScenarioResult::points), "crash point")
        + ", "
        + Text.count(sum(ScenarioResult::runs), "run");
  }

  List<Figures> figures() {
    return List.of(
        new EvaluationFigures.Blame(cause().words()),
        new EvaluationFigures.Totals(
            byScenario().size(),
            sum(ScenarioResult::points),
            sum(ScenarioResult::runs),
            sum(ScenarioResult::recovered),
            sum(ScenarioResult::halted),
            sum(ScenarioResult::violated),
            sum(ScenarioResult::spoiled)));
  }

  /** One row for each scenario, over all its seeds. */
  Section table() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("scenario", "expects", "points", "runs", "recovered", "halted", "cause", ""));
    for (List<ScenarioResult> same : byScenario()) {
      ResultSummary part = new ResultSummary(same);
      WorkflowScenario scenario = same.get(0).scenario();
      rows.add(
          List.of(
              scenario.name(),
              Text.word(scenario.expected()),
              part.cell(ScenarioResult::points),
              part.cell(ScenarioResult::runs),
              part.cell(ScenarioResult::recovered),
              part.cell(ScenarioResult::halted),
              part.cause().words(),
              part.firstWorst().map(ScenarioResult::property).orElse("")));
    }
    return new Section.Rows(rows);
  }

  private Collection<List<ScenarioResult>> byScenario() {
    Map<String, List<ScenarioResult>> groups = new LinkedHashMap<>();
    results.forEach(
        result ->
            groups
                .computeIfAbsent(result.scenario().name(), name -> new ArrayList<>())
                .add(result));
    return groups.values();
  }

  private String cell(ToLongFunction<ScenarioResult> figure) {
    return sum(figure) == 0 ? "-" : Text.count(sum(figure));
  }

  private long sum(ToLongFunction<ScenarioResult> figure) {
    return results.stream().mapToLong(figure).sum();
  }
}
