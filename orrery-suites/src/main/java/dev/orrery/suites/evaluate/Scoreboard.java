package dev.orrery.suites.evaluate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.show.Table;
import dev.orrery.internal.values.Text;
import dev.orrery.suites.evaluate.Ruling.Cause;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** The results of an evaluation taken together. */
record Scoreboard(List<Ruling> rulings) {
  /**
   * A violation is certain whatever else went wrong, so it prevails over an infrastructure fault.
   */
  Cause cause() {
    return rulings.stream().map(Ruling::cause).max(Comparator.naturalOrder()).orElse(Cause.OK);
  }

  /** The first result that has the {@link #cause()}, unless all is well. */
  Optional<Ruling> culprit() {
    Cause cause = cause();
    return rulings.stream()
        .filter(ruling -> cause != Cause.OK && ruling.cause() == cause)
        .findFirst();
  }

  /** Such as {@code passed}, to follow the workflow's name. */
  String outcome() {
    return culprit()
        .map(
            ruling ->
                switch (ruling.cause()) {
                      case WORKFLOW_FAULT -> "violated '" + ruling.property() + "'";
                      case INFRA_FAULT -> "met an infrastructure fault";
                      case UNTESTED, OK -> "was not tested";
                    }
                    + " in "
                    + ruling.scenario().name())
        .orElse("passed");
  }

  /** Such as {@code 13 scenarios, 900 crash points, 2,000 runs}. */
  String totals() {
    return Text.count(byScenario().size(), "scenario")
        + ", "
        + Text.count(sum(Ruling::points), "crash point")
        + ", "
        + Text.count(sum(Ruling::runs), "run");
  }

  void addTotals(ObjectNode figures) {
    figures.put("cause", cause().words()).put("scenarios", byScenario().size());
    figures.put("points", sum(Ruling::points)).put("runs", sum(Ruling::runs));
    figures.put("recovered", sum(Ruling::recovered)).put("halted", sum(Ruling::halted));
    figures.put("violated", sum(Ruling::violated)).put("spoiled", sum(Ruling::spoiled));
  }

  /** One row for each scenario, over all its seeds. */
  String table() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("scenario", "expects", "points", "runs", "recovered", "halted", "cause", ""));
    for (List<Ruling> same : byScenario()) {
      Scoreboard part = new Scoreboard(same);
      WorkflowScenario scenario = same.get(0).scenario();
      rows.add(
          List.of(
              scenario.name(),
              Text.word(scenario.expected()),
              part.cell(Ruling::points),
              part.cell(Ruling::runs),
              part.cell(Ruling::recovered),
              part.cell(Ruling::halted),
              part.cause().words(),
              part.culprit().map(Ruling::property).orElse("")));
    }
    return Results.indent(String.join("\n", Table.lines(rows)));
  }

  private Collection<List<Ruling>> byScenario() {
    Map<String, List<Ruling>> groups = new LinkedHashMap<>();
    rulings.forEach(
        ruling ->
            groups
                .computeIfAbsent(ruling.scenario().name(), name -> new ArrayList<>())
                .add(ruling));
    return groups.values();
  }

  private String cell(ToLongFunction<Ruling> figure) {
    return sum(figure) == 0 ? "-" : Text.count(sum(figure));
  }

  private long sum(ToLongFunction<Ruling> figure) {
    return rulings.stream().mapToLong(figure).sum();
  }
}
