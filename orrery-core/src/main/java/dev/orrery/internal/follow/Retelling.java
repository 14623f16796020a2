package dev.orrery.internal.follow;

import dev.orrery.internal.clockwork.Clockwork;
import dev.orrery.internal.clockwork.Healing;
import dev.orrery.internal.clockwork.Weather;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Steps;
import dev.orrery.trace.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows a counterexample on code that may since have been fixed. While nothing has diverged it is
 * an exact replay. After that it skips what is impossible, and finishes under a fair schedule.
 */
public final class Retelling {
  /** Where the run first left the trace, and why. */
  public record Divergence(long step, String why) {}

  private final Machine machine;
  private final Follower follower;
  private final Follower.Manner manner;
  private @Nullable Divergence skippedFault;
  private @Nullable Divergence divergence;
  private List<String> lost = List.of();
  private boolean healing;
  private boolean judged;
  private long skipped;

  public Retelling(Machine machine, Timing timing, Follower.Manner manner) {
    this.manner = manner;
    this.machine = machine;
    this.follower = new Follower(machine, timing);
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

  public void follow(Wanted wanted) {
    Step step = wanted.step();
    if (step instanceof Step.Settle settle) {
      lost = settle.lost().stream().filter(name -> machine.world.find(name) != null).toList();
    }
    healing |=
        step instanceof Step.Settle || step instanceof Step.Watch || step instanceof Step.Stuck;
    if (divergence == null) {
      String obstacle = follower.takeExactly(wanted);
      judged |= obstacle == null && step instanceof Step.Judge;
      if (obstacle == null) {
        return;
      }
      divergence = new Divergence(wanted.label(), obstacle);
    }
    // Half of a healed phase is no fair schedule, so after a divergence it is run afresh instead.
    String why = healing ? "" : follower.offer(wanted, manner);
    if (why != null) {
      skipped++;
      if (skippedFault == null && !healing && (Steps.isFault(step) || step instanceof Step.Drop)) {
        skippedFault = new Divergence(wanted.label(), why);
      }
    }
  }

  /** Lets the faults end and everything pending take its course. */
  public void finish() {
    follower.handOver();
    if (!machine.hasFailed() && !judged) {
      Healing.run(new Clockwork(machine, Weather.calm(machine), Clockwork.Onlooker.NONE), lost);
    }
  }
}
