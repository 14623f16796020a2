package dev.orrery.internal.search.follow;

import dev.orrery.internal.engine.EventLoop;
import dev.orrery.internal.engine.HealedPhase;
import dev.orrery.internal.engine.NetworkModel;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.Steps;
import dev.orrery.trace.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows a counterexample on code that may since have been fixed. While nothing has diverged it is
 * an exact replay. After that it skips what is impossible, and finishes under a fair schedule.
 */
public final class LenientFollower {
  /** Where the run first left the trace, and why. */
  public record Divergence(long step, String why) {}

  private final Simulator simulator;
  private final StepFollower follower;
  private final StepFollower.Matching matching;
  private @Nullable Divergence skippedFault;
  private @Nullable Divergence divergence;
  private List<String> lost = List.of();
  private boolean healing;
  private boolean judged;
  private long skipped;

  public LenientFollower(Simulator simulator, Timing timing, StepFollower.Matching matching) {
    this.matching = matching;
    this.simulator = simulator;
    this.follower = new StepFollower(simulator, timing);
  }

  public @Nullable Divergence divergence() {
    return divergence;
  }

  /** The first fault or loss that could not be brought about, if any. */
  public @Nullable Divergence skippedFault() {
    return skippedFault;
  }

  public long skipped() {
    return skipped;
  }

  public void follow(RecordedStep recorded) {
    Step step = recorded.step();
    if (step instanceof Step.Settle settle) {
      lost = settle.lost().stream().filter(name -> simulator.world.find(name) != null).toList();
    }
    healing |=
        step instanceof Step.Settle || step instanceof Step.Watch || step instanceof Step.Stuck;
    if (divergence == null) {
      String obstacle = follower.takeExactly(recorded);
      judged |= obstacle == null && step instanceof Step.Judge;
      if (obstacle == null) {
        return;
      }
      divergence = new Divergence(recorded.label(), obstacle);
    }
    // Half of a healed phase is no fair schedule, so after a divergence it is run afresh instead.
    String why = healing ? "" : follower.offer(recorded, matching);
    if (why != null) {
      skipped++;
      if (skippedFault == null && !healing && (Steps.isFault(step) || step instanceof Step.Drop)) {
        skippedFault = new Divergence(recorded.label(), why);
      }
    }
  }

  /** Lets the faults end and everything pending take its course. */
  public void finish() {
    follower.handOver();
    if (!simulator.hasFailed() && !judged) {
      HealedPhase.run(EventLoop.takeOver(simulator, NetworkModel.calm(simulator)), lost);
    }
  }
}
