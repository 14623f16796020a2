package dev.orrery.internal.world;

import static java.util.Objects.requireNonNull;

import dev.orrery.Host;
import dev.orrery.Node;
import dev.orrery.evidence.History;
import dev.orrery.internal.values.Text;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How nodes start, stop and die, and what the other ends of their connections are told. */
public final class Lives {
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

  private final Machine machine;

  Lives(Machine machine) {
    this.machine = machine;
  }

  void start(Slot slot) {
    boolean again = slot.everStarted;
    slot.node = null;
    slot.up = true;
    slot.everStarted = true;
    slot.startedAt = machine.now();
    slot.exitStatus = OptionalInt.empty();
    List<Slot> connected = again && !slot.isHost() ? connections(slot) : List.of();
    for (Slot peer : connected) {
      // What was sent on the old connection cannot reach the new process.
      machine.network.empty(peer, slot);
      tell(slot, peer, new Signal.Reopened());
    }
    machine.run(
        slot,
        (node, context) -> {
          NodeRules.admit(slot, node, again);
          node.onStart(context);
        });
    for (Slot peer : connected) {
      if (machine.network.isClosed(slot, peer)) {
        toldClosed(slot, peer);
      }
    }
  }

  void crash(Slot slot, boolean powerLoss) {
    if (machine.recorder != null) {
      machine.recorder.wentDown(slot);
    }
    for (long operation : List.copyOf(slot.operations.keySet())) {
      machine.journal.end(slot, operation, History.Ending.UNKNOWN, null);
    }
    List.copyOf(slot.timers.keySet()).forEach(timer -> machine.cancelTimer(slot, timer));
    if (powerLoss) {
      slot.storage.losePower(machine.chance.forPowerLoss(slot));
      slot.clock = slot.clock.rebooted(machine.now());
    } else if (!slot.isHost()) {
      connections(slot).forEach(peer -> tell(slot, peer, new Signal.Closed()));
    }
    if (slot.node instanceof Hosted<?> host) {
      if (!powerLoss) {
        host.closeConnections(
            (peer, packet) -> machine.network.send(slot, machine.world.slot(peer), packet, true));
      }
      host.discard();
    }
    if (slot.up) {
      slot.longestLife = Math.max(slot.longestLife, machine.now() - slot.startedAt);
    }
    if (slot.stopping || !slot.up) {
      // It was told to go, or its idle machine lost power, so it is started again like one that
      // crashed.
      slot.exitStatus = OptionalInt.empty();
      slot.stopping = false;
    }
    slot.node = null;
    slot.up = false;
    slot.paused = false;
    slot.timersPaused = false;
    slot.armedCrash = null;
    slot.toldClosed.clear();
    slot.untold.clear();
    machine.listener.released();
    machine.listener.wentDown(slot);
  }

  /** Ends a node whose handler has returned after a crash, or its own exit, cut it off. */
  void dieInsideHandler(Slot slot) {
    slot.storage.restore(requireNonNull(slot.context.survivingDisk));
    slot.context.survivingDisk = null;
    crash(slot, slot.armedCrash != null && slot.armedCrash.powerLoss());
  }

  /**
   * A node has nothing to run as it stops, so to it a graceful stop is a crash between handlers.
   */
  void stop(Slot slot) {
    if (slot.node() instanceof Hosted<?> host) {
      slot.stopping = true;
      machine.run(slot, (node, context) -> host.terminate());
    } else {
      crash(slot, false);
    }
  }

  void resume(Slot slot) {
    slot.paused = false;
    while (!slot.untold.isEmpty()) {
      slot.untold.remove(0).run();
    }
  }

  void disconnect(Slot a, Slot b) {
    machine.network.setClosed(a, b, true);
    machine.network.empty(a, b);
    machine.network.empty(b, a);
    toldClosed(a, b);
    toldClosed(b, a);
  }

  void reconnect(Slot a, Slot b) {
    machine.network.setClosed(a, b, false);
    if (a.up && b.up) {
      toldOpen(a, b);
      toldOpen(b, a);
    }
  }

  void signal(Slot slot, Slot peer, Signal signal) {
    toldClosed(slot, peer);
    if (signal instanceof Signal.Reopened) {
      toldOpen(slot, peer);
    }
  }

  /** Calls to the two handlers alternate, whatever mix of crashes and closings lies behind them. */
  private void toldClosed(Slot slot, Slot peer) {
    if (slot.paused) {
      slot.untold.add(() -> toldClosed(slot, peer));
    } else if (slot.up && (slot.toldClosed.add(peer.id()) || slot.isHost())) {
      machine.run(slot, (node, context) -> node.onDisconnect(context, peer.id()));
    }
  }

  private void toldOpen(Slot slot, Slot peer) {
    if (slot.paused) {
      slot.untold.add(() -> toldOpen(slot, peer));
    } else if (slot.toldClosed.remove(peer.id())) {
      machine.run(slot, (node, context) -> node.onConnect(context, peer.id()));
    }
  }

  private void tell(Slot from, Slot to, Signal signal) {
    if (WATCHES_CONNECTIONS.get(to.node().getClass())) {
      machine.network.send(from, to, signal, true);
    }
  }

  /** The nodes that this one has connections with. */
  public List<Slot> connections(Slot slot) {
    return machine.world.slots.stream()
        .filter(p -> machine.network.hasConnection(slot, p))
        .toList();
  }

  /** Notes an exit with an error. Before any fault, that is more likely the harness's doing. */
  void exitedWithError(Slot slot, int status) {
    slot.exitedWithError = true;
    if (!machine.isDisturbed()) {
      List<String> output = slot.node instanceof Host host ? host.output() : List.of();
      machine.requirements.miss(
          survivalOf(slot),
          slot.name()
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
    for (Slot slot : machine.world.slots) {
      long life = Math.max(slot.longestLife, slot.up ? machine.now() - slot.startedAt : 0);
      boolean lasted = !slot.exitedWithError && (slot.hasEnded() || 2 * life >= machine.now());
      if (!slot.isHost()) {
        nodesSurvived &= slot.exitStatusWasRead || !slot.exitedWithError;
      } else if (slot.exitStatusWasRead || lasted) {
        machine.requirements.meet(survivalOf(slot));
      }
    }
    if (nodesSurvived) {
      machine.requirements.meet(NODES_SURVIVE);
    }
  }

  /** Nodes share one requirement, since there can be thousands. */
  private static String survivalOf(Slot slot) {
    return slot.isHost() ? "life of " + slot.name() : NODES_SURVIVE;
  }
}
