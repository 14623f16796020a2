package dev.orrery.internal.search.replay;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.CheckRunner;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.search.follow.LenientFollower;
import dev.orrery.internal.search.follow.RecordedStep;
import dev.orrery.internal.search.follow.StepFollower;
import dev.orrery.internal.search.follow.Timing;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the bug of a trace is still there, in code that may have changed. One run that
 * passes after leaving the trace is no answer, since any edit can shift a race. So its faults are
 * also tried under other seeds, and it is inconclusive if they can no longer be brought about.
 */
public final class LenientReplay {
  private static final int OTHER_SEEDS = 200;

  /**
   * Runs under other seeds end after so many steps in all, counting a step of a host as several.
   */
  private static final long MOST_STEPS = 3_000_000;

  private static final int COST_OF_A_SLOW_STEP = 10;
  private static final int FEWEST_SEEDS = 20;

  /**
   * A failure that needs no fault is a matter of luck, and gets so many times the runs it first
   * took.
   */
  private static final int PATIENCE = 5;

  private final ReplaySession session;
  private final Trace trace;
  private final Launch launch;
  private final Simulator simulator;

  /** The subject's parameters override the trace's. */
  public LenientReplay(Subject subject, Trace trace) {
    this.session = new ReplaySession(subject, trace);
    this.trace = trace;
    this.launch = session.launch();
    this.simulator = launch.simulator;
  }

  /** Takes the steps that are still possible, then finishes under a fair schedule. */
  public Result run() {
    try {
      Result result = session.goesByPlan(launch) ? byPlan() : bySteps();
      String missing = missingFromSystem();
      boolean failed = result.verdict() == Verdict.VIOLATED || result.verdict() == Verdict.ERROR;
      return missing == null || failed
          ? result
          : session.inconclusive(missing).with(Outcome.of(result).body().figures());
    } finally {
      simulator.close();
    }
  }

  /** Simulates the trace's plan: the same seed, faults and actions, and whatever steps follow. */
  public Result byPlan() {
    Plan plan = session.plan();
    String misfit = session.misfit(simulator.world);
    if (misfit != null) {
      simulator.close();
      return session.inconclusive(misfit);
    }
    return session.stormAgain().orElseGet(() -> record(plan));
  }

  private Result record(Plan plan) {
    Watchdog.watch(simulator);
    String note =
        "ran the same plan: "
            + Text.count(plan.faults(), "fault")
            + " and "
            + Text.count(plan.attempts().size(), "action");
    Map<String, Finding> findings = PlannedRun.run(launch, plan, null).findings();
    boolean same = Mix.hex(simulator.hash()).equals(trace.outcome().hash());
    return same || simulator.hasFailed()
        ? session.verdict(launch, findings, note)
        : underOtherSeeds(findings, note);
  }

  private Result bySteps() {
    LenientFollower follower = retell(simulator, StepFollower.Matching.FAITHFUL);
    Map<String, Finding> findings = CheckRunner.run(simulator);
    LenientFollower.Divergence divergence = follower.divergence();
    if (divergence == null) {
      return session.verdict(launch, findings, "");
    }
    session.figures.add(new Figures.Diverged(divergence.step()));
    String note = describe(follower);
    if (simulator.hasFailed()) {
      return session.verdict(launch, findings, note);
    }
    Launch renamed = session.launch();
    LenientFollower blind = retell(renamed.simulator, StepFollower.Matching.TYPE_BLIND);
    CheckRunner.run(renamed.simulator);
    renamed.simulator.close();
    if (session.isAgain(renamed.simulator.failure())) {
      return session.verdict(renamed, Map.of(), describe(blind));
    } else if (trace.header().plan() != null && session.misfit(simulator.world) == null) {
      return underOtherSeeds(findings, note);
    }
    LenientFollower.Divergence fault = follower.skippedFault();
    return fault == null || blind.skippedFault() == null
        ? session.verdict(launch, findings, note)
        : session.departed(
            simulator,
            "departed",
            fault.step(),
            fault.why()
                + ". Without that fault the run says nothing of the bug; search again, and pin a"
                + " new trace");
  }

  private LenientFollower retell(Simulator on, StepFollower.Matching matching) {
    LenientFollower follower = new LenientFollower(on, Timing.of(trace.header()), matching);
    for (RecordedStep recorded : RecordedStep.of(trace.entries(), trace.header().scripted())) {
      if (!on.hasFailed()) {
        follower.follow(recorded);
      }
    }
    // A check judges the steps so far. Later ones could hide what it would have found.
    CheckRunner.run(on);
    if (!trace.header().driver().equals("scenario")) {
      follower.finish();
    }
    return follower;
  }

  private static String describe(LenientFollower follower) {
    LenientFollower.Divergence divergence = requireNonNull(follower.divergence());
    return "diverged from the trace at step "
        + divergence.step()
        + " ("
        + divergence.why()
        + "), skipped "
        + Text.count(follower.skipped(), "step")
        + " and finished under a fair schedule";
  }

  /** Goes on from a run that has passed without being the trace's. */
  private Result underOtherSeeds(Map<String, Finding> findings, String note) {
    if (trace.outcome().property() == null) {
      return session.verdict(launch, findings, note);
    }
    Plan plan = session.plan();
    long needed =
        plan.faults() + plan.pointFaults().size() == 0
            ? Math.max(OTHER_SEEDS, PATIENCE * runsToFind())
            : FEWEST_SEEDS;
    long stepsLeft =
        MOST_STEPS / (simulator.world.allCan(Ability.RUN_CHEAPLY) ? 1 : COST_OF_A_SLOW_STEP);
    int seeds = 0;
    boolean struck = plan.plannedFaults().isEmpty();
    for (;
        seeds < Math.max(needed, OTHER_SEEDS) && (stepsLeft > 0 || seeds < FEWEST_SEEDS);
        seeds++) {
      Plan other =
          seeds == 0 ? plan : plan.withSeed(Mix.of(plan.seed(), seeds)).withReseeds(List.of());
      PlannedRun.Outcome outcome = PlannedRun.run(session.subject, other, fresh -> {});
      if (session.isAgain(outcome.failure())) {
        Launch again = session.launch();
        PlannedRun.run(again, other, null);
        return session.verdict(
            again,
            other.toJson(again.simulator.world),
            Map.of(),
            note + "; then its faults under another seed");
      }
      struck |= !outcome.struck().isEmpty();
      stepsLeft -= outcome.simulator().steps() + 1;
    }
    String tried = note + "; its faults pass under " + Text.count(seeds, "seed");
    if (!struck && hasFaultSteps()) {
      return session.inconclusive(
          note + ", and none of the faults can strike any more; search again, and pin a new trace");
    }
    return seeds >= needed
        ? session.verdict(launch, findings, tried)
        : session.inconclusive(
            tried
                + ", which is too few for a failure that took "
                + Text.count(runsToFind(), "run")
                + " to find; search again");
  }

  private boolean hasFaultSteps() {
    return trace.entries().stream()
        .map(Entry::step)
        .anyMatch(step -> Steps.isFault(step) && !(step instanceof Step.OnMessage));
  }

  private long runsToFind() {
    String run = trace.header().about().getOrDefault("run", "");
    return run.matches("[0-9]{1,15}") ? Long.parseLong(run) : 1;
  }

  /**
   * Steps that are skipped for want of their node or action say nothing of whether the bug is
   * fixed.
   */
  private @Nullable String missingFromSystem() {
    Declarations world = simulator.world;
    List<String> nodes =
        trace.header().nodes().stream().filter(name -> world.find(name) == null).toList();
    if (!nodes.isEmpty()) {
      return "the trace is of "
          + trace.header().system()
          + ", and has nodes that this system lacks: "
          + String.join(", ", nodes);
    }
    for (Entry entry : trace.entries()) {
      if (entry.step() instanceof Step.Act act
          && world.find(act.node()) != null
          && world.action(act.action(), world.node(act.node())) == null) {
        return "departed at step "
            + entry.number()
            + " ("
            + StepText.phrase(entry)
            + "): "
            + act.node()
            + " has no action "
            + act.action();
      }
    }
    return null;
  }
}
