package dev.orrery.internal.search.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.code.StackTraces;
import dev.orrery.trace.Trace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Turns the ways in which a system can break a driver into results. */
public final class ErrorResults {
  private ErrorResults() {}

  /** Runs a driver of a single recorded run, on a thread that can be abandoned. */
  public static Result watching(Subject subject, String driver, Supplier<Result> work) {
    Launch.enableAssertions(subject);
    try {
      return catching(subject, () -> Watchdog.call(work));
    } catch (Watchdog.Hang hang) {
      Simulator simulator = hang.simulator;
      if (simulator.recorder() == null) {
        return Results.plain(Verdict.ERROR, subject.name(), hang.failure.reason());
      }
      int scripted = driver.equals("scenario") ? simulator.recorder().entries().size() : 0;
      Trace.Header header =
          Launch.header(subject, simulator, driver, scripted, null, new TreeMap<>());
      return Results.failure(
          hang.failure, Traces.of(header, simulator, hang.failure), "", List.of());
    }
  }

  /** Runs a driver that watches its own threads. */
  public static Result catching(Subject subject, Supplier<Result> work) {
    try {
      return work.get();
    } catch (BrokenSystemException | RefusedException e) {
      return Results.plain(Verdict.ERROR, subject.name(), String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      return Results.plain(Verdict.ERROR, subject.name(), Failure.outOfMemory(e).reason());
    } catch (BadInputException | Watchdog.Hang e) {
      throw e;
    } catch (RuntimeException e) {
      // Such as a node's factory, or the condition of an action or a fault, that throws.
      boolean users = !StackTraces.userFrames(e.getStackTrace()).isEmpty();
      StringWriter whole = new StringWriter();
      e.printStackTrace(new PrintWriter(whole));
      String reason =
          "the run broke outside any handler: " + (users ? StackTraces.describe(e) : whole);
      return Results.plain(Verdict.ERROR, subject.name(), reason);
    }
  }
}
