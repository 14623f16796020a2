package dev.orrery.internal.plan;

import dev.orrery.Fault;
import dev.orrery.internal.clockwork.Clockwork;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns planned faults into steps, and sees that each ends. */
final class Striker {
  private final Machine machine;
  private final Declarations world;
  private final Clockwork clockwork;
  private final int[] struckByRule;
  private final List<Strike> struck = new ArrayList<>();

  /** Crashes that have been ordered and have not yet brought their node down. */
  private final Map<Slot, Strike> crashing = new HashMap<>();

  private final Set<Slot> lost = new HashSet<>();

  /** The latest fault of each kind on each node, so that an old one's end cannot end a new one. */
  private final Map<Step, Strike> latest = new HashMap<>();

  /** No fault may be healed before this, or it would be shorter than its rule says. */
  private long lastsUntil;

  Striker(Machine machine, Clockwork clockwork) {
    this.machine = machine;
    this.world = machine.world;
    this.clockwork = clockwork;
    this.struckByRule = new int[world.faults.size()];
  }

  List<Strike> struck() {
    return struck;
  }

  long lastsUntil() {
    return lastsUntil;
  }

  List<String> lost() {
    return Cuts.names(lost);
  }

  void strike(Strike strike, Slot subject) {
    Fault.Terms fault = world.faults.get(strike.rule());
    boolean allowed =
        !machine.hasFailed()
            && struckByRule[strike.rule()] < fault.atMost().orElse(Integer.MAX_VALUE)
            && Declarations.permits(fault, subject);
    if (allowed && apply(strike, fault, subject)) {
      struckByRule[strike.rule()]++;
      struck.add(strike);
      machine.countFault(Text.word(fault.kind()));
    }
  }

  private boolean apply(Strike strike, Fault.Terms fault, Slot subject) {
    String node = subject.name();
    return switch (fault.kind()) {
      case PARTITION, CLOG -> {
        Step.Cut cut = Cuts.of(strike, subject, fault, world);
        yield cut != null
            && lasting(
                strike, cut, new Step.Heal(cut.from(), cut.to(), cut.bothWays(), cut.clog()));
      }
      case DISCONNECT -> disconnect(strike, subject);
      case RESTART, CRASH -> crash(strike, subject, false);
      case STOP -> stop(strike, subject);
      case POWER_LOSS -> crash(strike, subject, true);
      case PAUSE -> lasting(strike, new Step.Pause(node, false), new Step.Resume(node, false));
      case LATE_TIMERS -> lasting(strike, new Step.Pause(node, true), new Step.Resume(node, true));
      case CLOCK_STEP ->
          machine.rules.attempt(new Step.StepClock(node, strike.amount(), Step.StepClock.NOW));
      case CLOCK_DRIFT ->
          subject.clock.ppm() == 0
              && lasting(strike, new Step.Drift(node, strike.amount()), new Step.Drift(node, 0));
      case DISK_FULL ->
          lasting(
              strike,
              disk(node, Step.DiskFault.Trouble.FULL),
              disk(node, Step.DiskFault.Trouble.NOT_FULL));
      case DISK_ERROR -> machine.rules.attempt(disk(node, Step.DiskFault.Trouble.IO_ERROR));
      case SYNC_FAILURE -> machine.rules.attempt(disk(node, Step.DiskFault.Trouble.SYNC_FAILURE));
      case BIT_FLIP -> machine.rules.attempt(disk(node, Step.DiskFault.Trouble.BIT_FLIP));
      case LOST_FOR_GOOD -> lose(subject, world.targets(fault));
      case BUGGIFY -> false;
    };
  }

  private static Step disk(String node, Step.DiskFault.Trouble trouble) {
    return new Step.DiskFault(node, trouble);
  }

  private boolean lasting(Strike strike, Step begin, Step end) {
    boolean began = machine.rules.attempt(begin);
    if (began) {
      endLater(strike, end);
    }
    return began;
  }

  private void endLater(Strike strike, Step end) {
    lastsUntil =
        Math.max(lastsUntil, machine.now() + world.faults.get(strike.rule()).shortest().toNanos());
    // Cuts overlap freely, and the first to end frees their common links.
    boolean exclusive = !(end instanceof Step.Heal);
    latest.put(end, strike);
    clockwork.at(
        machine.now() + strike.lasts(),
        () -> {
          if (latest.remove(end, strike) || !exclusive) {
            machine.rules.attempt(end);
          }
        });
  }

  private boolean disconnect(Strike strike, Slot subject) {
    List<Slot> peers = machine.rules.lives.connections(subject);
    if (peers.isEmpty()) {
      return false;
    }
    String peer = new Rng(strike.seed()).pick(peers).name();
    return lasting(
        strike,
        new Step.Disconnect(subject.name(), peer),
        new Step.Reconnect(subject.name(), peer));
  }

  private boolean crash(Strike strike, Slot subject, boolean powerLoss) {
    // An armed crash comes later, when the rule's condition may no longer hold.
    long point = world.faults.get(strike.rule()).when() == null ? strike.amount() : Step.Crash.NOW;
    if (powerLoss && subject.hasEnded()) {
      point = Step.Crash.NOW;
    } else if (!subject.isUp() || (subject.isCrashArmed() && point != Step.Crash.NOW)) {
      return false;
    }
    crashing.put(subject, strike);
    return machine.rules.attempt(new Step.Crash(subject.name(), powerLoss, point));
  }

  private boolean stop(Strike strike, Slot subject) {
    Step stop = new Step.Stop(subject.name());
    if (machine.rules.obstacle(stop) != null) {
      return false;
    }
    crashing.put(subject, strike);
    return machine.rules.attempt(stop);
  }

  /** A crash lasts from when it really strikes, which for an armed one is later. */
  void wentDown(Slot slot) {
    Strike strike = crashing.remove(slot);
    if (strike == null || slot.exitStatus.isPresent()) {
      return;
    }
    if (world.faults.get(strike.rule()).kind() == Fault.Kind.CRASH) {
      lost.add(slot);
    } else {
      endLater(strike, new Step.Start(slot.name()));
    }
  }

  /** Only a minority of a group may be lost, counting those that have crashed for good. */
  private boolean lose(Slot subject, List<Slot> group) {
    long already = group.stream().filter(lost::contains).count();
    return already < (group.size() - 1) / 2 && lost.add(subject);
  }
}
