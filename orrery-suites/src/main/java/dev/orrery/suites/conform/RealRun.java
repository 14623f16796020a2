package dev.orrery.suites.conform;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.orrery.Result;
import dev.orrery.internal.show.Results;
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
record RealRun(Report report, List<ClockWatch.Seen> machineSteps, Optional<String> doubt) {
  /** Runs the suite. To meddle with the server's clock it needs libfaketime, and a way to ask. */
  static RealRun of(Outline outline, Server server, @Nullable Meddling meddling, ClockWatch watch) {
    try (watch) {
      watch.start();
      Path scratch = Files.createTempDirectory("orrery-conform");
      try {
        return in(scratch, outline, server, meddling, watch);
      } finally {
        Folders.delete(scratch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot set up a place for the server", e);
    }
  }

  private static RealRun in(
      Path scratch, Outline outline, Server server, @Nullable Meddling meddling, ClockWatch watch)
      throws IOException {
    Faketime faketime =
        meddling == null || !meddling.node().equals(SimulatedTarget.SERVER)
            ? null
            : new Faketime(
                Faketime.library().orElseThrow(),
                scratch,
                meddling.driftOf(SimulatedTarget.SERVER));
    Path data = Files.createDirectory(scratch.resolve("data"));
    RunningServer running =
        new RunningServer(
            server, outline.timeout(), data, faketime == null ? Map.of() : faketime.environment());
    try (running) {
      running.awaitListening();
      ServerClock clock =
          faketime == null
              ? null
              : new ServerClock(faketime, running, requireNonNull(outline.suite().serverClock));
      Report report = SuiteRun.play(outline, new RealTarget(running, watch, meddling, clock));
      if (clock != null && meddling != null && !meddling.shift().kind().isStep()) {
        clock.confirmDrift(meddling.shift());
      }
      boolean failed = report.firstFailure().isPresent();
      return new RealRun(
          report, watch.steps(), clock == null ? Optional.empty() : clock.doubt(failed));
    } finally {
      if (faketime != null) {
        Faketime.cleanUpAfter(running.pid());
      }
    }
  }

  /** The account of a run in which nothing was meddled with. */
  Result result(String suite, String against) {
    Result result = report.result(suite, against, null);
    ArrayNode seen = result.figures().putArray("machineClockSteps");
    for (ClockWatch.Seen step : machineSteps) {
      seen.addObject()
          .put("at", step.at().toString())
          .put("afterNanos", step.after())
          .put("nanos", step.nanos());
    }
    // A failed step has those before it among its notes already.
    String others =
        machineSteps.stream()
            .map(ClockWatch.Seen::toString)
            .filter(line -> !result.text().contains(line))
            .collect(Collectors.joining("\n"));
    return new Result(
        result.verdict(),
        result.property(),
        result.reason(),
        Results.paragraphs(result.text(), others),
        null,
        result.figures());
  }
}
