package dev.orrery.internal.script;

import dev.orrery.BadInputException;
import dev.orrery.Story;
import dev.orrery.internal.follow.Follower;
import dev.orrery.internal.follow.Retelling;
import dev.orrery.internal.follow.Timing;
import dev.orrery.internal.follow.Wanted;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Listener;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@link Story} that a script is given. */
final class StoryDriver implements Story {
  private final Stage stage;
  private Timing timing = Timing.NATURAL;
  private @Nullable Retelling retelling;
  private long nanos;
  private long told;

  StoryDriver(Stage stage) {
    this.stage = stage;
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
    stage.drawNext(draws);
    return this;
  }

  @Override
  public void take(Step step) {
    stage.checkGoing();
    requireItsNodes(step);
    retelling().follow(new Wanted(++told, nanos, step, stage.takeDraws(), "", Long.MIN_VALUE));
    stage.checkGoing();
  }

  @Override
  public void finish() {
    Retelling.Divergence divergence = retelling().divergence();
    if (divergence != null) {
      stage.machine.note(
          "left the story at its step " + divergence.step() + ": " + divergence.why());
    }
    retelling().finish();
    stage.machine.listener = Listener.DEAF;
    stage.checkGoing();
  }

  /** A step that is skipped for want of its node says nothing of whether a bug is fixed. */
  private void requireItsNodes(Step step) {
    Declarations world = stage.machine.world;
    if (stage.machine.hasHosts()) {
      throw new BadInputException(
          "steps do not decide how a host's threads run, so a story cannot retell its failure;"
              + " pin the trace as a regression instead");
    } else if (step instanceof Step.OnNode onNode) {
      Slot slot = world.slot(onNode.node());
      if (step instanceof Step.Act act && world.action(act.action(), slot) == null) {
        throw new BadInputException(
            "the story has the action '" + act.action() + "', which " + slot.name() + " lacks");
      }
    } else if (step instanceof Step.Deliver deliver) {
      world.slot(deliver.message().to());
    }
  }

  private Retelling retelling() {
    if (retelling == null) {
      retelling = new Retelling(stage.machine, timing, Follower.Manner.FAITHFUL);
    }
    return retelling;
  }
}
