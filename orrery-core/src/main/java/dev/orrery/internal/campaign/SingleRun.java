package dev.orrery.internal.campaign;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.search.random.BlockPlanner;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.search.run.Traces;
import dev.orrery.trace.Trace;
import java.util.List;

/**
 * One run of a campaign by itself. The earlier runs of its block shape its plan, so they are made
 * first.
 */
public final class SingleRun {
  private SingleRun() {}

  /** The result of the run, which has its trace even if it passes. */
  public static Result of(
      CampaignSpec spec, long run, boolean shrinks, Campaign.Listener listener) {
    Block block =
        new Block(spec.upTo(run), new AuditSampler(), spec.blockOf(run), List.of())
            .countingOnly(run);
    Worker worker = new ThreadWorker(spec, new AuditSampler());
    long started = System.nanoTime();
    CampaignTotals totals = new CampaignTotals(false);
    totals.add(
        ThreadWorker.runToEnd(
            block,
            new Block.Listener() {
              @Override
              public boolean mustStop() {
                return listener.interrupted().getAsBoolean();
              }

              @Override
              public void found(FailingRun failingRun) {
                listener.observer(spec).found().accept(failingRun);
              }
            }));
    Outcome result =
        new CampaignSummary(spec, totals, false, Results.secondsSince(started), listener)
            .result(worker, shrinks)
            .with(new SearchFigures.Run(run));
    return result.verdict() != Verdict.PASSED ? result : result.withTrace(trace(spec, run));
  }

  /** The trace of a run that passes. */
  static Trace trace(CampaignSpec spec, long run) {
    return Watchdog.call(
        () -> {
          BlockPlanner planner = new BlockPlanner(spec.subject(), spec.guided());
          for (long earlier = spec.firstRunOf(spec.blockOf(run)); earlier < run; earlier++) {
            planner.run(spec.seedOf(earlier), simulator -> {}, plan -> {});
          }
          PlannedRun.Outcome outcome =
              planner.run(spec.seedOf(run), Launch.recording(Recorder.Detail.FULL), plan -> {});
          JsonNode plan = outcome.plan().toJson(outcome.simulator().world);
          return Traces.of(
              outcome.launch().header("simulate", plan, spec.about(run)),
              outcome.simulator(),
              null);
        });
  }
}
