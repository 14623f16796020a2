package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import java.util.ArrayList;
import java.util.List;

/**
 * A point at which a real workflow is killed.
 *
 * @param atCheckpoint when the step's checkpoint appears; otherwise when its request arrives
 */
record KillPoint(boolean atCheckpoint, String step) {
  static KillPoint parse(String text) {
    String[] parts = text.split(":", 2);
    if (parts.length < 2 || !List.of("effect", "checkpoint").contains(parts[0])) {
      throw new BadInputException(
          "'" + text + "' is no place for a kill; write effect:STEP or checkpoint:STEP");
    }
    return new KillPoint(parts[0].equals("checkpoint"), parts[1]);
  }

  /**
   * The points of a scenario: those named, or else all. With an open intent a workflow may halt
   * before any point, so there are then none but those named.
   */
  static List<KillPoint> of(StepGraph graph, List<KillPoint> named) {
    if (graph.scenario.expected() != WorkflowScenario.Outcome.CRASH_RECOVERED) {
      return List.of();
    } else if (!named.isEmpty()) {
      return named.stream().filter(point -> graph.number(point.step) >= 0).toList();
    } else if (graph.scenario.openIntent() != null) {
      return List.of();
    }
    List<KillPoint> points = new ArrayList<>();
    for (WorkflowStep step : graph.steps) {
      points.add(new KillPoint(false, step.name()));
      points.add(new KillPoint(true, step.name()));
    }
    return points;
  }

  /** Its crash case in the evidence. */
  CrashCase crashCase() {
    return CrashCase.kill(kind(), Keys.of(step));
  }

  private String kind() {
    return atCheckpoint ? "checkpoint" : "effect";
  }

  @Override
  public String toString() {
    return kind() + ":" + step;
  }
}
