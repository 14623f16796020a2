package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.disk.Dump;
import dev.orrery.internal.search.replay.LenientReplay;
import dev.orrery.internal.search.replay.StrictReplay;
import dev.orrery.internal.search.run.ErrorResults;
import dev.orrery.trace.Trace;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Runs a trace again. The trace supplies the system's parameters, and those of the subject override
 * them. Each method throws {@link BadInputException} if a parameter is unknown or bad.
 */
public final class Replay {
  private Replay() {}

  /**
   * Takes exactly the same steps. The result is violated, passed, or inconclusive if the run is no
   * longer the trace's.
   */
  public static Result strict(Subject subject, Trace trace) {
    return run(subject, trace, () -> new StrictReplay(subject, trace).run());
  }

  /**
   * Replays as {@link #strict} does, and copies the disks as they are at the end into a new or
   * empty folder, each under the name of its node or host.
   */
  public static Result dumpingDisks(Subject subject, Trace trace, Path folder) {
    Dump.requireEmpty(folder);
    return run(subject, trace, () -> new StrictReplay(subject, trace).runAndDumpDisks(folder));
  }

  /**
   * Replays a pinned regression. A fix usually changes the steps, so this skips the impossible ones
   * and finishes under a fair schedule. If that passes, it tries the trace's faults under other
   * seeds. It is inconclusive if what mattered can no longer be brought about.
   */
  public static Result lenient(Subject subject, Trace trace) {
    return run(subject, trace, () -> new LenientReplay(subject, trace).run());
  }

  /** Simulates the same seed, faults and actions, whatever steps they now lead to. */
  public static Result plan(Subject subject, Trace trace) {
    return run(subject, trace, () -> new LenientReplay(subject, trace).byPlan());
  }

  private static Result run(Subject subject, Trace trace, Supplier<Result> matching) {
    return ErrorResults.watching(subject, trace.header().driver(), matching);
  }
}
