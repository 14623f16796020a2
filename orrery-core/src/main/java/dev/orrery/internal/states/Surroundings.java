package dev.orrery.internal.states;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.NodeId;
import dev.orrery.Untracked;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.values.Copier;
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
 * All about a node but the node object: whether it runs, its timers, clocks, connections and disk.
 */
final class Surroundings extends Item {
  /** A timer. Without a clock only its name tells it from another. */
  record Alarm(String name, long localDue, @Untracked Timer.Setting setting) {}

  /**
   * @param restarts whether a node that is down will start again
   */
  record Life(
      boolean up,
      boolean restarts,
      boolean everStarted,
      boolean paused,
      boolean timersPaused,
      OptionalInt exitStatus) {}

  private record Connections(Set<NodeId> closed, Set<NodeId> toldClosed) {}

  private record Operations(long invoked, Map<Long, Call> open) {}

  private record Identity(
      Life life,
      Set<Alarm> alarms,
      Connections connections,
      Operations operations,
      @Nullable Clock clock,
      Object disk) {}

  final Life life;
  final boolean hasWritten;

  /** In the order of their names. */
  final List<Alarm> alarms;

  private final Connections connections;
  private final Operations operations;
  private final @Nullable Clock clock;
  private final Image disk;
  private final boolean losesPower;

  Surroundings(Scope scope, Machine machine, Slot slot, boolean restarts) {
    boolean timed = scope.isTimed();
    this.life =
        new Life(
            slot.up,
            restarts && !slot.up,
            slot.everStarted,
            slot.paused,
            slot.timersPaused,
            slot.exitStatus);
    this.alarms =
        slot.timers.values().stream()
            .map(t -> new Alarm(t.name(), timed ? t.localDue : 0, t.setting))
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
    this.losesPower = scope.rules(slot.index, Fault.Kind.POWER_LOSS).length > 0;
  }

  /** The same, with every name of a node in it rewritten. */
  Surroundings(Surroundings original, Context<?> context, UnaryOperator<String> rename) {
    this.life = original.life;
    this.hasWritten = original.hasWritten;
    this.alarms =
        original.alarms.stream()
            .map(alarm -> Copier.renamed(alarm.setting, context, rename))
            .map(setting -> new Alarm(setting.name(), 0, setting))
            .sorted(Comparator.comparing(Alarm::name))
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

  /** Puts these in place. A machine that will run handlers needs a disk of its own. */
  void load(Machine machine, Slot slot, boolean toChange) {
    slot.up = life.up;
    slot.everStarted = life.everStarted;
    slot.paused = life.paused;
    slot.timersPaused = life.timersPaused;
    slot.exitStatus = life.exitStatus;
    slot.clock = clock == null ? slot.clock : clock;
    slot.timers.clear();
    alarms.forEach(alarm -> machine.setTimer(slot, alarm.setting, alarm.localDue));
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
  long fingerprint(ToLongFunction<Object> printOf) {
    // What has not been synced matters only if the power can fail.
    return printOf.applyAsLong(
        new Identity(
            life,
            Set.copyOf(alarms),
            connections,
            operations,
            clock,
            losesPower ? disk : disk.visible()));
  }
}
