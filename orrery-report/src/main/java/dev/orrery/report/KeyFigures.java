package dev.orrery.report;

import dev.orrery.internal.result.CheckFigures;
import dev.orrery.internal.result.EvaluationFigures;
import dev.orrery.internal.result.ExplorationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.result.SweepFigures;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.List;

/** A result's main figures, each in a few words. */
final class KeyFigures {
  private KeyFigures() {}

  static List<String> of(Outcome result) {
    List<String> facts = new ArrayList<>();
    result
        .find(SearchFigures.Run.class)
        .ifPresentOrElse(
            shown -> facts.add("run " + Text.count(shown.run())),
            () -> result.body().figures().forEach(group -> facts.addAll(counts(group))));
    result.find(Figures.Seed.class).ifPresent(used -> facts.add("seed " + used.seed()));
    result
        .find(CheckFigures.Operations.class)
        .ifPresent(read -> facts.add("model " + read.model()));
    result.find(CheckFigures.Validated.class).ifPresent(log -> facts.add("spec " + log.spec()));
    if (isShrunk(result)) {
      facts.add(
          "shrunk from "
              + Text.count(originalSteps(result), "step")
              + " to "
              + Text.count(steps(result)));
    } else if (steps(result) > 0) {
      facts.add(Text.count(steps(result), "step"));
    }
    result.find(SweepFigures.Place.class).ifPresent(found -> facts.add(found.place()));
    return facts;
  }

  static boolean isShrunk(Outcome result) {
    return originalSteps(result) > steps(result);
  }

  private static long steps(Outcome result) {
    return result.find(Figures.Length.class).map(Figures.Length::steps).orElse(0L);
  }

  private static long originalSteps(Outcome result) {
    return result
        .find(SearchFigures.Shrunk.class)
        .map(SearchFigures.Shrunk::originalSteps)
        .orElse(0L);
  }

  /** How much was covered, if the group says so. */
  private static List<String> counts(Figures group) {
    if (group instanceof SweepFigures.Points tried) {
      return List.of(Text.count(tried.points(), "point"));
    } else if (group instanceof SearchFigures.Runs made) {
      return List.of(Text.count(made.runs(), "run"), Text.count(made.events(), "event"));
    } else if (group instanceof SweepFigures.RealRuns made) {
      return List.of(Text.count(made.runs(), "run"));
    } else if (group instanceof ExplorationFigures.Walks taken) {
      return List.of(Text.count(taken.runs(), "run"), Text.count(taken.events(), "event"));
    } else if (group instanceof ExplorationFigures.States found) {
      return List.of(Text.count(found.states(), "state"), Text.count(found.events(), "event"));
    } else if (group instanceof EvaluationFigures.Totals totals) {
      return List.of(Text.count(totals.points(), "point"), Text.count(totals.runs(), "run"));
    } else if (group instanceof CheckFigures.Operations read) {
      return List.of(Text.count(read.operations(), "operation"));
    } else if (group instanceof CheckFigures.Validated log) {
      return List.of(Text.count(log.events(), "event"));
    } else if (group instanceof CheckFigures.Snapshots logs) {
      return List.of(Text.count(logs.events(), "event"), Text.count(logs.snapshots(), "snapshot"));
    }
    return List.of();
  }
}
