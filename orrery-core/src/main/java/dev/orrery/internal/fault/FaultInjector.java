package dev.orrery.internal.fault;

import dev.orrery.Fault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.EventLoop;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns planned faults into steps, and sees that each ends. */
public final class FaultInjector {
  private final Simulator simulator;
  private final Declarations world;
  private final EventLoop loop;
  private final int[] struckByRule;
  private final List<PlannedFault> struck = new ArrayList<>();

  /** Crashes that have been ordered and have not yet brought their node down. */
  private final Map<NodeState, PlannedFault> crashing = new HashMap<>();

  private final Set<NodeState> lost = new HashSet<>();

  /** The latest fault of each kind on each node, so that an old one's end cannot end a new one. */
  private final Map<Step, PlannedFault> latest = new HashMap<>();

  /** No fault may be healed before this, or it would be shorter than its rule says. */
  private long lastsUntil;

  public FaultInjector(Simulator simulator, EventLoop loop) {
    this.simulator = simulator;
    this.world = simulator.world;
    this.loop = loop;
    this.struckByRule = new int[world.faults.size()];
  }

  public List<PlannedFault> struck() {
    return struck;
  }

  public long lastsUntil() {
    return lastsUntil;
  }

  public List<String> lost() {
    return PartitionShapes.names(lost);
  }

  public void strike(PlannedFault planned, NodeState subject) {
    Fault.Terms fault = world.faults.get(planned.rule());
    boolean allowed =
        !simulator.hasFailed()
            && struckByRule[planned.rule()] < fault.atMost().orElse(Integer.MAX_VALUE)
            && Declarations.permits(fault, subject);
    if (allowed && apply(planned, fault, subject)) {
      struckByRule[planned.rule()]++;
      struck.add(planned);
      simulator.countFault(Text.word(fault.kind()));
    }
  }

  private boolean apply(PlannedFault planned, Fault.Terms fault, NodeState subject) {
    String node = subject.name();
    return switch (fault.kind()) {
      case PARTITION, CLOG -> {
        Step.Cut cut = PartitionShapes.of(planned, subject, fault, world);
        yield cut != null
            && lasting(
                planned, cut, new Step.Heal(cut.from(), cut.to(), cut.bothWays(), cut.clog()));
      }
      case DISCONNECT -> disconnect(planned, subject);
      case RESTART, CRASH -> crash(planned, subject, false);
      case STOP -> stop(planned, subject);
      case POWER_LOSS -> crash(planned, subject, true);
      case PAUSE -> lasting(planned, new Step.Pause(node, false), new Step.Resume(node, false));
      case LATE_TIMERS -> lasting(planned, new Step.Pause(node, true), new Step.Resume(node, true));
      case CLOCK_STEP ->
          simulator.transitions.attempt(
              new Step.StepClock(node, planned.amount(), Step.StepClock.NOW));
      case CLOCK_DRIFT ->
          subject.clock.ppm() == 0
              && lasting(planned, new Step.Drift(node, planned.amount()), new Step.Drift(node, 0));
      case DISK_FULL ->
          lasting(
              planned,
              disk(node, Step.DiskFault.Trouble.FULL),
              disk(node, Step.DiskFault.Trouble.NOT_FULL));
      case DISK_ERROR -> simulator.transitions.attempt(disk(node, Step.DiskFault.Trouble.IO_ERROR));
      case SYNC_FAILURE ->
          simulator.transitions.attempt(disk(node, Step.DiskFault.Trouble.SYNC_FAILURE));
      case BIT_FLIP -> simulator.transitions.attempt(disk(node, Step.DiskFault.Trouble.BIT_FLIP));
      case LOST_FOR_GOOD -> lose(subject, world.targets(fault));
      case BUGGIFY -> false;
    };
  }

  private static Step disk(String node, Step.DiskFault.Trouble trouble) {
    return new Step.DiskFault(node, trouble);
  }

  private boolean lasting(PlannedFault planned, Step begin, Step end) {
    boolean began = simulator.transitions.attempt(begin);
    if (began) {
      endLater(planned, end);
    }
    return began;
  }

  private void endLater(PlannedFault planned, Step end) {
    lastsUntil =
        Math.max(
            lastsUntil, simulator.now() + world.faults.get(planned.rule()).shortest().toNanos());
    // Cuts overlap freely, and the first to end frees their common links.
    boolean exclusive = !(end instanceof Step.Heal);
    latest.put(end, planned);
    loop.at(
        simulator.now() + planned.lasts(),
        () -> {
          if (latest.remove(end, planned) || !exclusive) {
            simulator.transitions.attempt(end);
          }
        });
  }

  private boolean disconnect(PlannedFault planned, NodeState subject) {
    List<NodeState> peers = simulator.transitions.lifecycle.connections(subject);
    if (peers.isEmpty()) {
      return false;
    }
    String peer = new Rng(planned.seed()).pick(peers).name();
    return lasting(
        planned,
        new Step.Disconnect(subject.name(), peer),
        new Step.Reconnect(subject.name(), peer));
  }

  private boolean crash(PlannedFault planned, NodeState subject, boolean powerLoss) {
    // An armed crash comes later, when the rule's condition may no longer hold.
    long point =
        world.faults.get(planned.rule()).when() == null ? planned.amount() : Step.Crash.NOW;
    if (powerLoss && subject.hasEnded()) {
      point = Step.Crash.NOW;
    } else if (!subject.isUp() || (subject.isCrashArmed() && point != Step.Crash.NOW)) {
      return false;
    }
    crashing.put(subject, planned);
    return simulator.transitions.attempt(new Step.Crash(subject.name(), powerLoss, point));
  }

  private boolean stop(PlannedFault planned, NodeState subject) {
    Step stop = new Step.Stop(subject.name());
    if (simulator.transitions.obstacle(stop) != null) {
      return false;
    }
    crashing.put(subject, planned);
    return simulator.transitions.attempt(stop);
  }

  /** A crash lasts from when it really strikes, which for an armed one is later. */
  public void wentDown(NodeState nodeState) {
    PlannedFault planned = crashing.remove(nodeState);
    if (planned == null || nodeState.exitStatus.isPresent()) {
      return;
    }
    if (world.faults.get(planned.rule()).kind() == Fault.Kind.CRASH) {
      lost.add(nodeState);
    } else {
      endLater(planned, new Step.Start(nodeState.name()));
    }
  }

  /** Only a minority of a group may be lost, counting those that have crashed for good. */
  private boolean lose(NodeState subject, List<NodeState> group) {
    long already = group.stream().filter(lost::contains).count();
    return already < (group.size() - 1) / 2 && lost.add(subject);
  }
}
