package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Host;
import dev.orrery.Node;
import dev.orrery.evidence.History;
import dev.orrery.internal.spi.Hosted;
import dev.orrery.internal.util.values.Text;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How nodes start, stop and die, and what the other ends of their connections are told. */
public final class NodeLifecycle {
  private static final ClassValue<Boolean> WATCHES_CONNECTIONS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Stream.of(type.getMethods())
              .filter(method -> List.of("onConnect", "onDisconnect").contains(method.getName()))
              .anyMatch(method -> method.getDeclaringClass() != Node.class);
        }
      };

  private static final int LINES_SHOWN = 3;
  private static final String NODES_SURVIVE = "life of nodes";

  private final Simulator simulator;

  NodeLifecycle(Simulator simulator) {
    this.simulator = simulator;
  }

  void start(NodeState nodeState) {
    boolean again = nodeState.everStarted;
    nodeState.node = null;
    nodeState.up = true;
    nodeState.everStarted = true;
    nodeState.startedAt = simulator.now();
    nodeState.exitStatus = OptionalInt.empty();
    List<NodeState> connected = again && !nodeState.isHost() ? connections(nodeState) : List.of();
    for (NodeState peer : connected) {
      // What was sent on the old connection cannot reach the new process.
      simulator.network.empty(peer, nodeState);
      tell(nodeState, peer, new ConnectionEvent.Reopened());
    }
    simulator.run(
        nodeState,
        (node, context) -> {
          NodeRules.admit(nodeState, node, again);
          node.onStart(context);
        });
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
    List.copyOf(nodeState.timers.keySet())
        .forEach(timer -> simulator.cancelTimer(nodeState, timer));
    if (powerLoss) {
      nodeState.storage.losePower(simulator.decisions.forPowerLoss(nodeState));
      nodeState.clock = nodeState.clock.rebooted(simulator.now());
    } else if (!nodeState.isHost()) {
      connections(nodeState).forEach(peer -> tell(nodeState, peer, new ConnectionEvent.Closed()));
    }
    if (nodeState.node instanceof Hosted<?> host) {
      if (!powerLoss) {
        host.closeConnections(
            (peer, packet) ->
                simulator.network.send(nodeState, simulator.world.node(peer), packet, true));
      }
      host.discard();
    }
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
    nodeState.node = null;
    nodeState.up = false;
    nodeState.paused = false;
    nodeState.timersPaused = false;
    nodeState.armedCrash = null;
    nodeState.toldClosed.clear();
    nodeState.untold.clear();
    simulator.listener.released();
    simulator.listener.wentDown(nodeState);
  }

  /** Ends a node whose handler has returned after a crash, or its own exit, cut it off. */
  void dieInsideHandler(NodeState nodeState) {
    nodeState.storage.restore(requireNonNull(nodeState.context.survivingDisk));
    nodeState.context.survivingDisk = null;
    crash(nodeState, nodeState.armedCrash != null && nodeState.armedCrash.powerLoss());
  }

  /**
   * A node has nothing to run as it stops, so to it a graceful stop is a crash between handlers.
   */
  void stop(NodeState nodeState) {
    if (nodeState.node() instanceof Hosted<?> host) {
      nodeState.stopping = true;
      simulator.run(nodeState, (node, context) -> host.terminate());
    } else {
      crash(nodeState, false);
    }
  }

  void resume(NodeState nodeState) {
    nodeState.paused = false;
    while (!nodeState.untold.isEmpty()) {
      nodeState.untold.remove(0).run();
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
    if (nodeState.paused) {
      nodeState.untold.add(() -> toldClosed(nodeState, peer));
    } else if (nodeState.up && (nodeState.toldClosed.add(peer.id()) || nodeState.isHost())) {
      simulator.run(nodeState, (node, context) -> node.onDisconnect(context, peer.id()));
    }
  }

  private void toldOpen(NodeState nodeState, NodeState peer) {
    if (nodeState.paused) {
      nodeState.untold.add(() -> toldOpen(nodeState, peer));
    } else if (nodeState.toldClosed.remove(peer.id())) {
      simulator.run(nodeState, (node, context) -> node.onConnect(context, peer.id()));
    }
  }

  private void tell(NodeState from, NodeState to, ConnectionEvent signal) {
    if (WATCHES_CONNECTIONS.get(to.node().getClass())) {
      simulator.network.send(from, to, signal, true);
    }
  }

  /** The nodes that this one has connections with. */
  public List<NodeState> connections(NodeState nodeState) {
    return simulator.world.nodes.stream()
        .filter(p -> simulator.network.hasConnection(nodeState, p))
        .toList();
  }

  /** Notes an exit with an error. Before any fault, that is more likely the harness's doing. */
  void exitedWithError(NodeState nodeState, int status) {
    nodeState.exitedWithError = true;
    if (!simulator.isDisturbed()) {
      List<String> output = nodeState.node instanceof Host host ? host.output() : List.of();
      simulator.requirements.miss(
          survivalOf(nodeState),
          nodeState.name()
              + " exits with status "
              + status
              + " before any fault has struck, and lasts through no run. Mend what makes it exit,"
              + " or check its exitStatus() if that is meant"
              + output.subList(Math.max(0, output.size() - LINES_SHOWN), output.size()).stream()
                  .map(line -> "\n  | " + Text.clip(line, 200))
                  .collect(Collectors.joining()));
    }
  }

  /** At the end of a run, notes who has shown that it can do without such an exit. */
  void noteSurvivors() {
    boolean nodesSurvived = true;
    for (NodeState nodeState : simulator.world.nodes) {
      long life =
          Math.max(nodeState.longestLife, nodeState.up ? simulator.now() - nodeState.startedAt : 0);
      boolean lasted =
          !nodeState.exitedWithError && (nodeState.hasEnded() || 2 * life >= simulator.now());
      if (!nodeState.isHost()) {
        nodesSurvived &= nodeState.exitStatusWasRead || !nodeState.exitedWithError;
      } else if (nodeState.exitStatusWasRead || lasted) {
        simulator.requirements.meet(survivalOf(nodeState));
      }
    }
    if (nodesSurvived) {
      simulator.requirements.meet(NODES_SURVIVE);
    }
  }

  /** Nodes share one requirement, since there can be thousands. */
  private static String survivalOf(NodeState nodeState) {
    return nodeState.isHost() ? "life of " + nodeState.name() : NODES_SURVIVE;
  }
}
