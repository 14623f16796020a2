package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.launch.Guard;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Properties;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.RunAudit;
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
    return Guard.watching(subject, "scenario", () -> play(subject));
  }

  private static String unjudged(Launch launch) {
    Properties properties = launch.machine.properties;
    return properties.wasJudged()
        ? ""
        : properties.liveness.stream()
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
      Map<String, Finding> findings = Checks.run(launch.machine);
      return launch.machine.hasFailed()
          ? launch.failure(launch.header("scenario"), "scenario " + subject.name(), Json.object())
          : launch.success(launch.header("scenario"), findings, unjudged(launch), Json.object());
    } finally {
      launch.machine.close();
    }
  }
}
