package dev.orrery.internal.search.script;

import dev.orrery.BadInputException;
import dev.orrery.Story;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.EventScheduler;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.search.follow.LenientFollower;
import dev.orrery.internal.search.follow.RecordedStep;
import dev.orrery.internal.search.follow.StepFollower;
import dev.orrery.internal.search.follow.Timing;
import dev.orrery.internal.spi.Ability;
import dev.orrery.trace.Step;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@link Story} that a script is given. */
final class StoryDriver implements Story {
  private final ScriptRunner runner;
  private Timing timing = Timing.NATURAL;
  private @Nullable LenientFollower follower;
  private long nanos;
  private long told;

  StoryDriver(ScriptRunner runner) {
    this.runner = runner;
  }

  @Override
  public Story allowingDelay(Duration delay) {
    timing = new Timing(timing.timed(), delay.toNanos(), true);
    return this;
  }

  @Override
  public Story untimed() {
    timing = new Timing(false, timing.allowedDelay(), true);
    return this;
  }

  @Override
  public Story at(long time) {
    nanos = time;
    return this;
  }

  @Override
  public Story drawing(long... draws) {
    runner.drawNext(draws);
    return this;
  }

  @Override
  public void take(Step step) {
    runner.checkGoing();
    requireItsNodes(step);
    follower()
        .follow(new RecordedStep(++told, nanos, step, runner.takeDraws(), "", Long.MIN_VALUE));
    runner.checkGoing();
  }

  @Override
  public void finish() {
    LenientFollower.Divergence divergence = follower().divergence();
    if (divergence != null) {
      runner.simulator.note(
          "left the story at its step " + divergence.step() + ": " + divergence.why());
    }
    follower().finish();
    runner.simulator.setScheduler(EventScheduler.NONE);
    runner.checkGoing();
  }

  /** A step that is skipped for want of its node says nothing of whether a bug is fixed. */
  private void requireItsNodes(Step step) {
    Declarations world = runner.simulator.world;
    if (!runner.simulator.world.allCan(Ability.REPLAY_BY_STEPS)) {
      throw new BadInputException(
          "steps do not decide how a host's threads run, so a story cannot retell its failure;"
              + " pin the trace as a regression instead");
    } else if (step instanceof Step.OnNode onNode) {
      NodeState node = world.node(onNode.node());
      if (step instanceof Step.Act act && world.action(act.action(), node) == null) {
        throw new BadInputException(
            "the story has the action '" + act.action() + "', which " + node.name() + " lacks");
      }
    } else if (step instanceof Step.Deliver deliver) {
      world.node(deliver.message().to());
    }
  }

  private LenientFollower follower() {
    if (follower == null) {
      follower = new LenientFollower(runner.simulator, timing, StepFollower.Matching.FAITHFUL);
    }
    return follower;
  }
}
