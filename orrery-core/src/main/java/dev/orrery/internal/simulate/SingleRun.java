package dev.orrery.internal.simulate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.util.List;

/**
 * One run of a campaign by itself. The earlier runs of its block shape its plan, so they are made
 * first.
 */
public final class SingleRun {
  private SingleRun() {}

  /** The result of the run, which has its trace even if it passes. */
  public static Result of(Layout layout, long run, boolean shrinks, Campaign.Audience audience) {
    Block block =
        new Block(layout.upTo(run), new Auditor(), layout.blockOf(run), List.of())
            .countingOnly(run);
    Worker worker = new ThreadWorker(layout, new Auditor());
    long started = System.nanoTime();
    Ledger ledger = new Ledger(false);
    ledger.add(
        ThreadWorker.runToEnd(
            block,
            new Block.Listener() {
              @Override
              public boolean mustStop() {
                return audience.interrupted().getAsBoolean();
              }

              @Override
              public void found(Find find) {
                audience.observer(layout).found().accept(find);
              }
            }));
    Result result =
        new Summary(layout, ledger, false, Results.secondsSince(started), audience)
            .result(worker, shrinks);
    result.figures().put("run", run);
    return result.verdict() != Verdict.PASSED
        ? result
        : new Result(
            result.verdict(),
            null,
            result.reason(),
            result.text(),
            trace(layout, run),
            result.figures());
  }

  /** The trace of a run that passes. */
  static Trace trace(Layout layout, long run) {
    return Watchdog.call(
        () -> {
          BlockPlanner planner = new BlockPlanner(layout);
          for (long earlier = layout.firstRunOf(layout.blockOf(run)); earlier < run; earlier++) {
            planner.run(earlier, machine -> {}, plan -> {});
          }
          PlannedRun.Outcome outcome =
              planner.run(run, Launch.recording(Recorder.Detail.FULL), plan -> {});
          JsonNode plan = outcome.plan().toJson(outcome.machine().world);
          return Results.trace(
              outcome.launch().header("simulate", plan, Explainer.about(layout.seed(), run)),
              outcome.machine(),
              null);
        });
  }
}
