package dev.orrery.suites.conform;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.result.SuiteFigures;
import dev.orrery.suites.internal.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a suite against a fresh real server.
 *
 * @param machineSteps the steps that the machine's own clock took meanwhile
 * @param doubt why the server's clock may not have been changed as asked
 */
record RealRun(
    SuiteReport report, List<ClockMonitor.ClockStep> machineSteps, Optional<String> doubt) {
  /** Runs the suite. To change the server's clock it needs libfaketime, and a way to ask. */
  static RealRun of(
      SuitePlan plan,
      Server server,
      @Nullable ClockPerturbation perturbation,
      ClockMonitor monitor) {
    try (monitor) {
      monitor.start();
      Path scratch = Files.createTempDirectory("orrery-conform");
      try {
        return in(scratch, plan, server, perturbation, monitor);
      } finally {
        Folders.delete(scratch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot set up a place for the server", e);
    }
  }

  private static RealRun in(
      Path scratch,
      SuitePlan plan,
      Server server,
      @Nullable ClockPerturbation perturbation,
      ClockMonitor monitor)
      throws IOException {
    Faketime faketime =
        perturbation == null || !perturbation.node().equals(SimulatedTarget.SERVER)
            ? null
            : new Faketime(
                Faketime.library().orElseThrow(),
                scratch,
                perturbation.driftOf(SimulatedTarget.SERVER));
    Path data = Files.createDirectory(scratch.resolve("data"));
    RunningServer running =
        new RunningServer(
            server, plan.timeout(), data, faketime == null ? Map.of() : faketime.environment());
    try (running) {
      running.awaitListening();
      ServerClock clock =
          faketime == null
              ? null
              : new ServerClock(faketime, running, requireNonNull(plan.suite().serverClock));
      SuiteReport report =
          SuiteRun.play(plan, new RealTarget(running, monitor, perturbation, clock));
      if (clock != null && perturbation != null && !perturbation.shift().kind().isStep()) {
        clock.confirmDrift(perturbation.shift());
      }
      boolean failed = report.firstFailure().isPresent();
      return new RealRun(
          report, monitor.steps(), clock == null ? Optional.empty() : clock.doubt(failed));
    } finally {
      if (faketime != null) {
        Faketime.cleanUpAfter(running.pid());
      }
    }
  }

  /** The account of a run in which no clock was changed. */
  Result result(String suite, String against) {
    List<SuiteFigures.MachineClockStep> seen =
        machineSteps.stream()
            .map(
                step ->
                    new SuiteFigures.MachineClockStep(
                        step.at().toString(), step.after(), step.nanos()))
            .toList();
    // A failed step has those before it among its notes already.
    String others =
        machineSteps.stream()
            .map(ClockMonitor.ClockStep::toString)
            .filter(line -> report.steps().stream().noneMatch(step -> step.notes().contains(line)))
            .collect(Collectors.joining("\n"));
    return report
        .result(suite, against, null)
        .showing(new Section.Footer(others))
        .with(new SuiteFigures.MachineClock(seen));
  }
}
