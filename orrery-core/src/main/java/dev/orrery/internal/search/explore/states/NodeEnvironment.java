package dev.orrery.internal.search.explore.states;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.Untracked;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.engine.NodeClock;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.Timer;
import dev.orrery.internal.util.values.Copier;
import dev.orrery.internal.util.values.TypeTag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of a local state that the engine keeps: whether the node runs, its timers, clock,
 * connections and disk.
 */
final class NodeEnvironment extends StateComponent {
  /** A timer. Without a clock only its name tells it from another. */
  @TypeTag(0x8CAA93231CC634D2L)
  record TimerState(String name, long localDue, @Untracked Timer.Setting setting) {}

  /**
   * @param restarts whether a node that is down will start again
   */
  @TypeTag(0x18CB323700243FB5L)
  record Status(
      boolean up,
      boolean restarts,
      boolean everStarted,
      boolean paused,
      boolean timersPaused,
      OptionalInt exitStatus) {}

  @TypeTag(0x342DD3869173E93FL)
  private record Connections(Set<NodeId> closed, Set<NodeId> toldClosed) {}

  @TypeTag(0x7E25752CD8DC61CFL)
  private record Operations(long invoked, Map<Long, Call> open) {}

  @TypeTag(0x4976C2FC948E8068L)
  private record EnvironmentKey(
      Status status,
      Set<TimerState> timerStates,
      Connections connections,
      Operations operations,
      @Nullable NodeClock clock,
      Object disk) {}

  final Status status;
  final boolean hasWritten;

  /** In the order of their names. */
  final List<TimerState> timerStates;

  private final Connections connections;
  private final Operations operations;
  private final @Nullable NodeClock clock;
  private final Image disk;
  private final boolean losesPower;

  NodeEnvironment(SearchConfig config, Simulator simulator, NodeState node, boolean restarts) {
    boolean timed = config.isTimed();
    this.status =
        new Status(
            node.isUp(),
            restarts && !node.isUp(),
            node.hasEverStarted(),
            node.isPaused(),
            node.areTimersPaused(),
            node.exitStatus());
    List<TimerState> timers = new ArrayList<>();
    for (Timer timer : node.timers().values()) {
      timers.add(new TimerState(timer.name(), timed ? timer.localDue : 0, timer.setting));
    }
    this.timerStates = timers;
    List<NodeId> closed = new ArrayList<>();
    for (NodeState peer : simulator.world.nodes) {
      if (simulator.network.isClosed(node, peer)) {
        closed.add(peer.id());
      }
    }
    this.connections = new Connections(Set.copyOf(closed), Set.copyOf(node.toldClosed()));
    this.operations = new Operations(node.operationsInvoked(), Map.copyOf(node.operations()));
    this.clock = timed ? node.clock() : null;
    this.hasWritten = node.storage.changes() > 0;
    this.disk = node.storage.image().copy();
    this.losesPower = config.losesPower(node.index);
  }

  boolean hasInvoked() {
    return operations.invoked > 0;
  }

  /** A copy in which every name of a node is rewritten. */
  NodeEnvironment(NodeEnvironment original, Context<?> context, UnaryOperator<String> rename) {
    this.status = original.status;
    this.hasWritten = original.hasWritten;
    this.timerStates =
        original.timerStates.stream()
            .map(timerState -> Copier.renamed(timerState.setting, context, rename))
            .map(setting -> new TimerState(setting.name(), 0, setting))
            .sorted(Comparator.comparing(TimerState::name))
            .toList();
    this.connections = Copier.renamed(original.connections, context, rename);
    this.operations = Copier.renamed(original.operations, context, rename);
    this.clock = original.clock;
    this.disk = Copier.renamed(original.disk, context, rename);
    this.losesPower = original.losesPower;
  }

  boolean isClosedTo(NodeId peer) {
    return connections.closed.contains(peer);
  }

  /** Loads this into a simulator, with a disk of its own if handlers will run there. */
  void load(Simulator simulator, NodeState node, boolean toChange) {
    node.restore(
        new NodeState.Status(
            status.up, status.everStarted, status.paused, status.timersPaused, status.exitStatus),
        clock == null ? node.clock() : clock,
        connections.toldClosed,
        operations.invoked,
        operations.open);
    timerStates.forEach(
        timerState -> simulator.setTimer(node, timerState.setting, timerState.localDue));
    simulator.world.nodes.forEach(
        peer -> simulator.network.setClosed(node, peer, isClosedTo(peer.id())));

    node.storage.restore(toChange ? disk.copy() : disk);
  }

  @Override
  long fingerprint(ToLongFunction<Object> hashOf) {
    // What has not been synced matters only if the power can fail.
    return hashOf.applyAsLong(
        new EnvironmentKey(
            status,
            Set.copyOf(timerStates),
            connections,
            operations,
            clock,
            losesPower ? disk : disk.visible()));
  }
}
