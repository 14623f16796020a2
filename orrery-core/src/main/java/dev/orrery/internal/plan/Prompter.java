package dev.orrery.internal.plan;

import dev.orrery.internal.clockwork.Clockwork;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.world.Chance;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Twins;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a plan's {@link Cue cues} into steps, and notes where they struck. */
public final class Prompter {
  /**
   * A crash that struck.
   *
   * @param place such as {@code after sync log}
   */
  public record Crash(Cue cue, String place, long step, long nanos) {}

  /** Before a healed phase, a node that was restarted gets this share of one to recover in. */
  private static final int RECOVERY_SHARE = 10;

  private final Machine machine;
  private final Clockwork clockwork;
  private final List<Cue> clockSteps = new ArrayList<>();
  private final List<Cue> crashes = new ArrayList<>();
  private final List<Crash> struck = new ArrayList<>();

  /** Each node's counts: minus their values at the start, until the values at the end are added. */
  private final long[] crashPoints;

  private final long[] clockReads;
  private @Nullable Image diskAtCrash;
  private boolean armed;
  private boolean finished;
  private long restartAt = -1;
  private long pointsBeforeRestart;
  private long pointsInRestart;
  private long pointsSinceRestart;

  Prompter(Machine machine, Clockwork clockwork, List<Cue> cues) {
    this.machine = machine;
    this.clockwork = clockwork;
    for (Cue cue : cues) {
      if (machine.world.find(cue.node()) != null) {
        switch (cue.kind()) {
          case CRASH, POWER_LOSS -> crashes.add(cue);
          case CLOCK_STEP -> clockSteps.add(cue);
          case TIMED_CLOCK_STEP ->
              appoint(
                  cue,
                  new Step.StepClock(cue.node(), cue.amount(), Step.StepClock.NOW),
                  "clock-step");
          case CLOCK_DRIFT -> appoint(cue, new Step.Drift(cue.node(), cue.amount()), "clock-drift");
        }
      }
    }
    crashPoints = new long[machine.world.slots.size()];
    clockReads = new long[crashPoints.length];
    count(-1);
  }

  private void appoint(Cue cue, Step step, String fault) {
    clockwork.at(
        machine.now() + cue.point(),
        () -> {
          if (machine.rules.attempt(step)) {
            machine.countFault(fault);
          }
        });
  }

  /** The crashes that struck, in order. */
  public List<Crash> struck() {
    return struck;
  }

  /** How many crash points a node passed while faults could strike; none if the run failed. */
  public long crashPoints(Slot slot) {
    return finished ? crashPoints[slot.index] : 0;
  }

  /** How often a node read its wall clock while faults could strike; never if the run failed. */
  public long clockReads(Slot slot) {
    return finished ? clockReads[slot.index] : 0;
  }

  /** The disk as the last cue left it, if that was a plain crash and it struck. */
  public @Nullable Image diskAtCrash() {
    return diskAtCrash;
  }

  /** The crash points of the last restart's own step, and up to so many of those that follow. */
  public long recoveryPoints(long later) {
    return Math.min(pointsSinceRestart, pointsInRestart + later);
  }

  /**
   * Whether a crash point is a {@link Twins twin} of the one before. It counts from the last
   * restart, or if there was none from the start of a system without a script, as a further cue
   * would.
   */
  public boolean isTwin(Slot slot, long point) {
    return slot.twins != null && slot.twins.contains(pointsBeforeRestart + point);
  }

  /** The first step, which arms the cues that count from the start. */
  Step.Boot boot() {
    List<Step.StepClock> jumps = new ArrayList<>();
    for (Cue cue : clockSteps) {
      jumps.add(new Step.StepClock(cue.node(), cue.amount(), cue.point()));
      machine.countFault("clock-step");
    }
    boolean crash = !crashes.isEmpty() && crashes.get(0).point() != Cue.AT_END;
    return new Step.Boot(crash ? List.of(arm()) : List.of(), jumps);
  }

  private Step.Crash arm() {
    Cue cue = crashes.get(struck.size());
    boolean powerLoss = cue.kind() == Cue.Kind.POWER_LOSS;
    if (powerLoss) {
      machine.chance.supplyPowerLoss(machine.world.slot(cue.node()), Chance.Source.of(cue.draws()));
    }
    armed = true;
    return new Step.Crash(cue.node(), powerLoss, cue.point());
  }

  void wentDown(Slot slot) {
    if (!armed || !slot.name().equals(crashes.get(struck.size()).node())) {
      return;
    }
    armed = false;
    if (slot.exitStatus.isPresent()) {
      return;
    }
    Cue cue = crashes.get(struck.size());
    String place = cue.point() == Cue.AT_END ? "at the end of the run" : slot.crashedAt;
    struck.add(new Crash(cue, place, machine.steps(), machine.now()));
    machine.countFault(cue.kind() == Cue.Kind.CRASH ? "restart" : "power-loss");
    if (cue.kind() == Cue.Kind.CRASH && struck.size() == crashes.size()) {
      diskAtCrash = slot.storage.image().copy();
    }
    restartAt = machine.now() + Math.max(0, cue.amount());
    clockwork.at(restartAt, () -> restart(slot));
  }

  private void restart(Slot slot) {
    if (struck.size() < crashes.size()) {
      machine.rules.attempt(arm());
    }
    pointsBeforeRestart = slot.crashPoints;
    machine.rules.attempt(new Step.Start(slot.name()));
    pointsInRestart = slot.crashPoints - pointsBeforeRestart;
  }

  /**
   * Ends the fault phase. A node that crashed late is still restarted and given time to recover.
   *
   * @param end when the phase would end
   * @return when it does
   */
  long finish(long end) {
    if (machine.hasFailed()) {
      return end;
    }
    count(1);
    finished = true;
    if (!crashes.isEmpty() && crashes.get(0).point() == Cue.AT_END) {
      machine.setTime(end);
      crashAtEnd(crashes.get(0));
    }
    long until = end;
    for (int seen = 0; seen < struck.size() && !machine.hasFailed(); ) {
      seen = struck.size();
      until = Math.max(until, recover());
    }
    if (!struck.isEmpty()) {
      Slot last = machine.world.slot(struck.get(struck.size() - 1).cue().node());
      pointsSinceRestart = last.crashPoints - pointsBeforeRestart;
    }
    return Math.max(until, machine.now());
  }

  /** A process that has ended cannot crash, but its disk says what a power loss could leave. */
  private void crashAtEnd(Cue cue) {
    Slot slot = machine.world.slot(cue.node());
    if (slot.hasEnded() && cue.kind() == Cue.Kind.CRASH) {
      diskAtCrash = slot.storage.image().copy();
    } else {
      machine.rules.attempt(arm());
    }
  }

  /** Runs through the latest restart and the time after it, and says when that ends. */
  private long recover() {
    Declarations world = machine.world;
    long restart = restartAt;
    clockwork.runUntil(restart);
    long until =
        restart + world.healedPhase / (world.properties.liveness.isEmpty() ? 1 : RECOVERY_SHARE);
    long steps = machine.steps() + Math.min(world.stepLimit, Long.MAX_VALUE / 2);
    clockwork.runUntil(until, steps);
    return machine.steps() < steps ? until : machine.now();
  }

  private void count(int sign) {
    for (Slot slot : machine.world.slots) {
      crashPoints[slot.index] += sign * slot.crashPoints;
      clockReads[slot.index] += sign * slot.clockReads;
    }
  }
}
