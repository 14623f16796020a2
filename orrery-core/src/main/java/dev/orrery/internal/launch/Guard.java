package dev.orrery.internal.launch;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Stacks;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Turns the ways in which a system can break a driver into results. */
public final class Guard {
  private Guard() {}

  /** Runs a driver of a single recorded run, on a thread that can be abandoned. */
  public static Result watching(Subject subject, String driver, Supplier<Result> work) {
    Launch.enableAssertions(subject);
    try {
      return catching(subject, () -> Watchdog.call(work));
    } catch (Watchdog.Hang hang) {
      Machine machine = hang.machine;
      if (machine.recorder == null) {
        return Results.plain(Verdict.ERROR, subject.name(), hang.failure.reason(), Json.object());
      }
      int scripted = driver.equals("scenario") ? machine.recorder.entries().size() : 0;
      Trace.Header header =
          Launch.header(subject, machine, driver, scripted, null, new TreeMap<>());
      return Results.failure(
          hang.failure, Results.trace(header, machine, hang.failure), "", Json.object());
    }
  }

  /** Runs a driver that watches its own threads. */
  public static Result catching(Subject subject, Supplier<Result> work) {
    try {
      return work.get();
    } catch (BrokenSystem | Refusal e) {
      return Results.plain(
          Verdict.ERROR, subject.name(), String.valueOf(e.getMessage()), Json.object());
    } catch (OutOfMemoryError e) {
      return Results.plain(
          Verdict.ERROR, subject.name(), Failure.outOfMemory(e).reason(), Json.object());
    } catch (BadInputException | Watchdog.Hang e) {
      throw e;
    } catch (RuntimeException e) {
      // Such as a node's factory, or the condition of an action or a fault, that throws.
      boolean users = !Stacks.userFrames(e.getStackTrace()).isEmpty();
      StringWriter whole = new StringWriter();
      e.printStackTrace(new PrintWriter(whole));
      String reason = "the run broke outside any handler: " + (users ? Stacks.describe(e) : whole);
      return Results.plain(Verdict.ERROR, subject.name(), reason, Json.object());
    }
  }
}
