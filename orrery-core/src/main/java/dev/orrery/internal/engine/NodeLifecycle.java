package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Choices;
import dev.orrery.evidence.History;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.result.Note;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.spi.Participant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * The starting, stopping and crashing of nodes, and the notices to the other ends of their
 * connections.
 */
public final class NodeLifecycle {

  private final Simulator simulator;

  NodeLifecycle(Simulator simulator) {
    this.simulator = simulator;
  }

  void start(NodeState nodeState) {
    boolean again = nodeState.everStarted;
    nodeState.up = true;
    nodeState.everStarted = true;
    nodeState.startedAt = simulator.now();
    nodeState.exitStatus = OptionalInt.empty();
    List<NodeState> connected =
        again && !nodeState.can(Ability.MANAGE_CONNECTIONS) ? connections(nodeState) : List.of();
    for (NodeState peer : connected) {
      // What was sent on the old connection cannot reach the new process.
      simulator.network.empty(peer, nodeState);
      tell(nodeState, peer, new ConnectionEvent.Reopened());
    }
    simulator.run(nodeState, participant -> participant.start(nodeState.context));
    for (NodeState peer : connected) {
      if (simulator.network.isClosed(nodeState, peer)) {
        toldClosed(nodeState, peer);
      }
    }
  }

  void crash(NodeState nodeState, boolean powerLoss) {
    if (simulator.recorder != null) {
      simulator.recorder.wentDown(nodeState);
    }
    for (long operation : List.copyOf(nodeState.operations.keySet())) {
      simulator.evidenceLog.end(nodeState, operation, History.Ending.UNKNOWN, null);
    }
    for (Timer timer : List.copyOf(nodeState.timers.values())) {
      if (!timer.isKernels()) {
        simulator.cancelTimer(nodeState, timer.name());
      }
    }
    if (powerLoss) {
      powerOff(nodeState);
      loseUnsynced(nodeState);
      nodeState.clock = nodeState.clock.rebooted(simulator.now());
    } else if (nodeState.can(Ability.MANAGE_CONNECTIONS)) {
      simulator.runMachine(nodeState, Machine::processEnded);
    } else {
      connections(nodeState).forEach(peer -> tell(nodeState, peer, new ConnectionEvent.Closed()));
    }
    nodeState.participant.endLife();
    if (nodeState.up) {
      nodeState.longestLife =
          Math.max(nodeState.longestLife, simulator.now() - nodeState.startedAt);
    }
    if (nodeState.stopping || !nodeState.up) {
      // It was told to go, or its idle machine lost power, so it is started again like one that
      // crashed.
      nodeState.exitStatus = OptionalInt.empty();
      nodeState.stopping = false;
    }
    nodeState.up = false;
    nodeState.paused = false;
    nodeState.timersPaused = false;
    nodeState.armedCrash = null;
    nodeState.toldClosed.clear();
    nodeState.untold.clear();
    simulator.scheduler.released();
    for (RunObserver observer : simulator.observers) {
      observer.wentDown(nodeState);
    }
  }

  private void powerOff(NodeState nodeState) {
    Machine machine = nodeState.participant.machine();
    if (machine != null) {
      machine.powerOff();
      simulator.cancelTimer(nodeState, Machine.TIMER);
    }
  }

  /** The process is killed first, so its peers hear of the end of their connections. */
  void changeAddress(NodeState nodeState) {
    if (nodeState.up) {
      crash(nodeState, false);
    }
    powerOff(nodeState);
    simulator.names.changeAddress(nodeState);
  }

  private void loseUnsynced(NodeState nodeState) {
    Choices choices = simulator.decisions.forPowerLoss(nodeState);
    if (simulator.intactDisks.contains(nodeState.name())) {
      // The choices are still drawn, so that the run differs in nothing else.
      Image intact = nodeState.storage.snapshot();
      nodeState.storage.losePower(choices);
      nodeState.storage.restore(intact);
      return;
    } else if (simulator.recorder == null || !simulator.recorder.isFull()) {
      nodeState.storage.losePower(choices);
      return;
    }
    List<String> discarded = nodeState.storage.losePowerAndList(choices);
    if (!discarded.isEmpty()) {
      simulator.note(Note.Discarded.of(discarded).text());
    }
  }

  /** Ends a node whose handler has returned after a crash, or its own exit, cut it off. */
  void dieInsideHandler(NodeState nodeState) {
    nodeState.storage.restore(requireNonNull(nodeState.context.survivingDisk));
    nodeState.context.survivingDisk = null;
    crash(nodeState, nodeState.armedCrash != null && nodeState.armedCrash.powerLoss());
  }

  /** To one that has nothing to run as it stops, a graceful stop is a crash between handlers. */
  void stop(NodeState nodeState) {
    if (nodeState.can(Ability.STOP_GRACEFULLY)) {
      nodeState.stopping = true;
      simulator.run(nodeState, Participant::terminate);
    } else {
      crash(nodeState, false);
    }
  }

  void resume(NodeState nodeState) {
    nodeState.paused = false;
    while (!nodeState.untold.isEmpty()) {
      nodeState.untold.remove(0).run();
    }
    simulator.runMachine(nodeState, Machine::resumed);
  }

  void diskRecovered(NodeState nodeState) {
    if (nodeState.paused) {
      nodeState.untold.add(() -> diskRecovered(nodeState));
    } else {
      simulator.run(nodeState, Participant::diskRecovered);
    }
  }

  void disconnect(NodeState a, NodeState b) {
    simulator.network.setClosed(a, b, true);
    simulator.network.empty(a, b);
    simulator.network.empty(b, a);
    toldClosed(a, b);
    toldClosed(b, a);
  }

  void reconnect(NodeState a, NodeState b) {
    simulator.network.setClosed(a, b, false);
    if (a.up && b.up) {
      toldOpen(a, b);
      toldOpen(b, a);
    }
  }

  void signal(NodeState nodeState, NodeState peer, ConnectionEvent signal) {
    toldClosed(nodeState, peer);
    if (signal instanceof ConnectionEvent.Reopened) {
      toldOpen(nodeState, peer);
    }
  }

  /** Calls to the two handlers alternate, whatever mix of crashes and closings lies behind them. */
  private void toldClosed(NodeState nodeState, NodeState peer) {
    if (nodeState.hasLiveKernel()) {
      simulator.runEvenIfDown(nodeState, participant -> participant.disconnected(peer.id()));
    } else if (nodeState.paused) {
      nodeState.untold.add(() -> toldClosed(nodeState, peer));
    } else if (nodeState.up && nodeState.toldClosed.add(peer.id())) {
      simulator.run(nodeState, participant -> participant.disconnected(peer.id()));
    }
  }

  private void toldOpen(NodeState nodeState, NodeState peer) {
    if (nodeState.paused) {
      nodeState.untold.add(() -> toldOpen(nodeState, peer));
    } else if (nodeState.toldClosed.remove(peer.id())) {
      simulator.run(nodeState, participant -> participant.connected(peer.id()));
    }
  }

  private void tell(NodeState from, NodeState to, ConnectionEvent signal) {
    if (to.participant.watchesConnections()) {
      simulator.network.send(from, to, signal, true);
    }
  }

  /** The nodes that this one has connections with. */
  public List<NodeState> connections(NodeState nodeState) {
    List<NodeState> peers = new ArrayList<>();
    for (NodeState peer : simulator.world.nodes) {
      if (simulator.network.hasConnection(nodeState, peer)) {
        peers.add(peer);
      }
    }
    return peers;
  }
}
