package dev.orrery.internal.clockwork;

import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.ActionRule;
import dev.orrery.internal.world.Chance;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.util.List;

/** The healed phase: faults stop, all but the lost come back, and liveness is judged. */
public final class Healing {
  private static final int USUAL_ATTEMPTS = 10;

  private final Clockwork clockwork;
  private final Machine machine;

  private Healing(Clockwork clockwork) {
    this.clockwork = clockwork;
    this.machine = clockwork.machine;
  }

  /** Runs the whole phase, from the machine's present time. */
  public static void run(Clockwork clockwork, List<String> lost) {
    new Healing(clockwork).run(lost);
  }

  /** The time between attempts at an action, where the system did not say. */
  public static long meanBetween(ActionRule<?> action, long phase) {
    return action.meanNanos > 0 ? action.meanNanos : Math.max(1, phase / USUAL_ATTEMPTS);
  }

  /**
   * Takes an action on the first node where it is enabled, counting from one that the seed picks.
   */
  public static void attempt(Machine machine, ActionRule<?> action, long seed) {
    Rng random = new Rng(seed);
    int size = action.nodes.size();
    int first = size == 0 ? 0 : random.nextInt(size);
    for (int i = 0; i < size && !machine.hasFailed(); i++) {
      Slot slot = action.nodes.get((first + i) % size);
      if (action.isEnabledOn(slot)) {
        machine.chance.supply(new OwnDraws(random));
        machine.rules.take(new Step.Act(slot.name(), action.name));
        return;
      }
    }
  }

  /** An action draws from a stream of its own, so that removing it leaves the node's alone. */
  private record OwnDraws(Rng random) implements Chance.Source {
    @Override
    public long choice(long bound) {
      return random.nextLong(bound);
    }

    @Override
    public long buggify() {
      return UNDECIDED;
    }
  }

  private void run(List<String> lost) {
    clockwork.clearAppointments();
    clockwork.weather.calmDown();
    machine.rules.attempt(new Step.Settle(lost));
    bringAllBack();
    long start = machine.now();
    long length = machine.world.healedPhase;
    for (ActionRule<?> action : machine.world.actions) {
      if (action.isFair) {
        keepAttempting(action, Rng.of(clockwork.weather.seed(), action.name));
      }
    }
    takeAt(start + length / 2, new Step.Watch(false));
    takeAt(start + length, new Step.Judge());
    clockwork.clearAppointments();
  }

  /** A host that was told to stop has its time to do so, and is then started like the rest. */
  private void bringAllBack() {
    List<Slot> survivors = machine.world.slots.stream().filter(slot -> !slot.isLost()).toList();
    survivors.forEach(this::bringBack);
    for (Slot slot : survivors.stream().filter(survivor -> survivor.stopping).toList()) {
      boolean more = true;
      while (slot.stopping && more) {
        more = clockwork.advance(Long.MAX_VALUE);
      }
      bringBack(slot);
    }
  }

  private void bringBack(Slot slot) {
    if (slot.everStarted && slot.exitStatus.isEmpty()) {
      machine.rules.attempt(new Step.Start(slot.name()));
    }
    machine.rules.attempt(new Step.Resume(slot.name(), false));
    for (Slot peer : machine.world.slots) {
      if (!peer.isLost() && machine.network.isClosed(slot, peer)) {
        machine.rules.attempt(new Step.Reconnect(slot.name(), peer.name()));
      }
    }
  }

  /** Often enough that each of its nodes gets many turns in each half of the phase. */
  private void keepAttempting(ActionRule<?> action, Rng random) {
    long phase = machine.world.healedPhase / (4L * Math.max(1, action.nodes.size()));
    long mean = meanBetween(action, phase);
    clockwork.at(
        machine.now() + 1 + mean / 2 + random.nextLong(mean),
        () -> {
          attempt(machine, action, random.nextBits());
          keepAttempting(action, random);
        });
  }

  private void takeAt(long time, Step step) {
    clockwork.runUntil(time);
    if (!machine.hasFailed()) {
      machine.setTime(time);
      machine.rules.take(step);
    }
  }
}
