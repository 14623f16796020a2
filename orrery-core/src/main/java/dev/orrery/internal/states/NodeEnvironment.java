package dev.orrery.internal.states;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.NodeId;
import dev.orrery.Untracked;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.values.Copier;
import dev.orrery.internal.values.TypeTag;
import dev.orrery.internal.world.Clock;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Timer;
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
      @Nullable Clock clock,
      Object disk) {}

  final Status status;
  final boolean hasWritten;

  /** In the order of their names. */
  final List<TimerState> timerStates;

  private final Connections connections;
  private final Operations operations;
  private final @Nullable Clock clock;
  private final Image disk;
  private final boolean losesPower;

  NodeEnvironment(SearchConfig config, Machine machine, Slot slot, boolean restarts) {
    boolean timed = config.isTimed();
    this.status =
        new Status(
            slot.up,
            restarts && !slot.up,
            slot.everStarted,
            slot.paused,
            slot.timersPaused,
            slot.exitStatus);
    this.timerStates =
        slot.timers.values().stream()
            .map(t -> new TimerState(t.name(), timed ? t.localDue : 0, t.setting))
            .toList();
    List<NodeId> closed =
        machine.world.slots.stream()
            .filter(peer -> machine.network.isClosed(slot, peer))
            .map(Slot::id)
            .toList();
    this.connections = new Connections(Set.copyOf(closed), Set.copyOf(slot.toldClosed));
    this.operations = new Operations(slot.operationsInvoked, Map.copyOf(slot.operations));
    this.clock = timed ? slot.clock : null;
    this.hasWritten = slot.storage.changes() > 0;
    this.disk = slot.storage.image().copy();
    this.losesPower = config.rules(slot.index, Fault.Kind.POWER_LOSS).length > 0;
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

  /** Loads this into a machine, with a disk of its own if handlers will run there. */
  void load(Machine machine, Slot slot, boolean toChange) {
    slot.up = status.up;
    slot.everStarted = status.everStarted;
    slot.paused = status.paused;
    slot.timersPaused = status.timersPaused;
    slot.exitStatus = status.exitStatus;
    slot.clock = clock == null ? slot.clock : clock;
    slot.timers.clear();
    timerStates.forEach(
        timerState -> machine.setTimer(slot, timerState.setting, timerState.localDue));
    machine.world.slots.forEach(
        peer -> machine.network.setClosed(slot, peer, isClosedTo(peer.id())));
    slot.toldClosed.clear();
    slot.toldClosed.addAll(connections.toldClosed);
    slot.operationsInvoked = operations.invoked;
    slot.operations.clear();
    slot.operations.putAll(operations.open);
    slot.storage.restore(toChange ? disk.copy() : disk);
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
