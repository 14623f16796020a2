package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.CheckRunner;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.PropertyMonitor;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.engine.RunAudit;
import dev.orrery.internal.search.run.ErrorResults;
import dev.orrery.internal.search.run.Launch;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs a system's {@link Script} and nothing more. */
public final class ScenarioRun {
  private ScenarioRun() {}

  /**
   * Runs the script, and then the system's checks. The result always has the trace.
   *
   * @throws BadInputException if the system has no script, or a parameter is unknown or bad
   */
  public static Result run(Subject subject) {
    return ErrorResults.watching(subject, "scenario", () -> play(subject));
  }

  private static String unjudged(Launch launch) {
    PropertyMonitor properties = launch.simulator.properties;
    return properties.wasJudged()
        ? ""
        : properties.livenessProperties().stream()
            .map(property -> "UNJUDGED  " + property.name() + ", as the script does not settle")
            .collect(Collectors.joining("\n"));
  }

  private static Result play(Subject subject) {
    Launch launch =
        Launch.of(
            subject,
            Parameters.Varier.LEAST,
            Launch.recording(Recorder.Detail.FULL).andThen(RunAudit::attach));
    try {
      if (!launch.isScripted()) {
        throw new BadInputException(
            subject.name() + " is no scenario: it never asks for world.script()");
      }
      Map<String, Finding> findings = CheckRunner.run(launch.simulator);
      return launch.simulator.hasFailed()
          ? launch.failure(launch.header("scenario"), "scenario " + subject.name(), List.of())
          : launch.success(launch.header("scenario"), findings, unjudged(launch), List.of());
    } finally {
      launch.simulator.close();
    }
  }
}
