package dev.orrery.internal.world;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.Choices;
import dev.orrery.Disk;
import dev.orrery.Fault;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.evidence.History;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.disk.NamedFiles;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.values.Hasher;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.values.Text;
import dev.orrery.trace.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's effects on the world. Once a crash has struck inside a handler, the handler runs on to
 * its end and sees its own writes, but nothing that it does is kept.
 */
final class NodeContext implements HostContext<Object>, Storage.Gate {
  /**
   * Timers beyond this, which is 73 years, are as good as never; it keeps sums from overflowing.
   */
  private static final long LONGEST = Long.MAX_VALUE / 4;

  private static final Duration LONGEST_DELAY = Duration.ofNanos(LONGEST);

  private final Declarations world;
  private final Slot slot;
  private final Choices choices = this::draw;
  private @Nullable Disk disk;

  /** The disk as it was when the running handler was cut off, or null if it has not been. */
  @Nullable Image survivingDisk;

  NodeContext(Declarations world, Slot slot) {
    this.world = world;
    this.slot = slot;
  }

  @Override
  public NodeId self() {
    return slot.id();
  }

  @Override
  public List<NodeId> peers() {
    return slot.peers();
  }

  @Override
  public void send(NodeId to, Object message) {
    send(to, message, false);
  }

  @Override
  public void sendOrdered(NodeId to, Object message) {
    send(to, message, true);
  }

  @Override
  public void answer(NodeId to, Object message) {
    if (!isDoomed()) {
      machine().network.send(slot, world.slot(to), message, true);
    }
  }

  private void send(NodeId to, Object message, boolean ordered) {
    Machine machine = machine();
    Slot receiver = world.slot(to);
    requireNonNull(message, "a message cannot be null");
    if (crashStrikes()) {
      crashAt("before " + sending(message, to));
    }
    if (!isDoomed()) {
      machine.network.send(slot, receiver, message, ordered);
    }
    if (crashStrikes()) {
      crashAt("after " + sending(message, to));
    }
  }

  private static String sending(Object message, NodeId to) {
    return "send " + Text.clip(Text.of(message), 60) + " to " + to;
  }

  @Override
  public void setTimer(String name, Duration min, Duration max) {
    if (name.startsWith(Journal.TIMEOUT)) {
      throw new IllegalArgumentException(
          "timer names that start '" + Journal.TIMEOUT + "' are reserved");
    } else if (min.compareTo(max) > 0) {
      throw new IllegalArgumentException("timer " + name + ": " + min + " is more than " + max);
    }
    set(new Timer.Setting(name, nanos(min), nanos(max), 0));
  }

  private void set(Timer.Setting setting) {
    Machine machine = machine();
    if (!isDoomed()) {
      long spread = setting.max() - setting.min();
      long delay = setting.min() + (spread == 0 ? 0 : machine.chance.jitter(slot, spread + 1));
      machine.mix(delay);
      machine.setTimer(slot, setting, slot.clock.nanoTime(machine.now()) + delay);
    }
  }

  private static long nanos(Duration delay) {
    return delay.isNegative() ? 0 : delay.compareTo(LONGEST_DELAY) > 0 ? LONGEST : delay.toNanos();
  }

  @Override
  public void cancelTimer(String name) {
    machine().cancelTimer(slot, name);
  }

  @Override
  public long nanoTime() {
    Machine machine = machine();
    machine.listener.clockRead(slot);
    return slot.clock.nanoTime(machine.now());
  }

  @Override
  public Instant wallClock() {
    Machine machine = machine();
    machine.listener.clockRead(slot);
    slot.clockReads++;
    if (slot.armedStep != null && slot.readsToStep-- == 0) {
      log(Recorder.CLOCK_STEPS);
      slot.clock = slot.clock.stepped(slot.armedStep.nanos());
      slot.armedStep = null;
    }
    return slot.clock.wall(machine.now());
  }

  @Override
  public Choices random() {
    return choices;
  }

  @Override
  public Choices choices() {
    return choices;
  }

  private long draw(long bound) {
    return machine().chance.choice(slot, bound);
  }

  @Override
  public Disk disk() {
    if (disk == null) {
      disk = new NamedFiles(slot.storage, false);
    }
    return disk;
  }

  @Override
  public Storage storage() {
    return slot.storage;
  }

  @Override
  public void emit(Record event) {
    if (!isDoomed()) {
      machine().journal.emit(slot, event);
    }
  }

  @Override
  public Operation invoke(Call call, Duration timeout) {
    Operation operation = invoke(call);
    long number = operation.number();
    set(new Timer.Setting(Journal.TIMEOUT + number, nanos(timeout), nanos(timeout), number));
    return operation;
  }

  @Override
  public Operation invoke(Call call) {
    Operation operation = new Operation(slot.id(), ++slot.operationsInvoked);
    if (!isDoomed()) {
      machine().journal.invoke(slot, operation.number(), call);
    }
    return operation;
  }

  @Override
  public void complete(Operation operation, @Nullable Object result) {
    end(operation, History.Ending.DONE, result);
  }

  @Override
  public void fail(Operation operation) {
    end(operation, History.Ending.FAILED, null);
  }

  @Override
  public void abandon(Operation operation) {
    end(operation, History.Ending.UNKNOWN, null);
  }

  private void end(Operation operation, History.Ending ending, @Nullable Object result) {
    if (!operation.client().equals(slot.id())) {
      throw new IllegalArgumentException(slot.id() + " cannot end operation " + operation);
    } else if (!isDoomed()) {
      machine().journal.end(slot, operation.number(), ending, result);
    }
  }

  @Override
  public boolean buggify(String point) {
    return world.allows(Fault.Kind.BUGGIFY, slot) && machine().buggify(slot, point);
  }

  @Override
  public void always(String property, boolean holds) {
    if (!holds) {
      fail(Failure.violation(property, "asserted by " + slot.id() + " at " + Stacks.caller()));
    }
  }

  @Override
  public void sometimes(String property, boolean holds) {
    if (!isDoomed()) {
      machine().properties.mark(property, holds);
    }
  }

  @Override
  public void exit(int status) {
    if (!isDoomed()) {
      machine().mix(status);
      log("exits with status " + status);
      if (status != 0 && !slot.stopping) {
        notice("exited with status " + status);
        machine().rules.lives.exitedWithError(slot, status);
      }
      slot.exitStatus = OptionalInt.of(status);
      slot.armedCrash = null;
      survivingDisk = slot.storage.image().copy();
    }
  }

  @Override
  public List<NodeId> hosts() {
    return world.slots.stream().filter(Slot::isHost).map(Slot::id).toList();
  }

  @Override
  public Rng schedule() {
    return slot.schedule;
  }

  @Override
  public void mix(long value) {
    machine().mix(value);
  }

  @Override
  public void logThreads(Supplier<List<Entry.ThreadState>> changed) {
    Recorder recorder = world.machine().recorder;
    if (recorder != null && !isDoomed()) {
      recorder.threads(changed);
    }
  }

  @Override
  public boolean isRecording() {
    return world.machine().recorder != null;
  }

  @Override
  public void log(String line) {
    if (!isDoomed()) {
      world.machine().note(line);
    }
  }

  @Override
  public void publish(PublishedValues values, String key, @Nullable Object value) {
    machine().mix(Mix.text(key) + (value == null ? 0 : Hasher.hash(value)));
    if (!values.hasPending()) {
      machine().unseen.add(values);
    }
    values.publish(key, value);
  }

  @Override
  public void printed(String line) {
    Machine machine = world.machine();
    machine.linesPrinted++;
    if (machine.recorder != null && !isDoomed()) {
      machine.recorder.printed(slot, line);
    }
  }

  @Override
  public boolean isDisturbed() {
    return world.machine().isDisturbed();
  }

  @Override
  public Requirements requirements() {
    return world.machine().requirements;
  }

  @Override
  public void notice(String what) {
    world.machine().noticed.add(slot.name() + " " + what);
  }

  @Override
  public void fail(Failure failure) {
    if (!isDoomed()) {
      world.machine().fail(failure);
    }
  }

  @Override
  public boolean isDoomed() {
    return survivingDisk != null;
  }

  @Override
  public void crashPoint(Supplier<String> place) {
    machine().listener.diskChanged(slot);
    if (crashStrikes()) {
      crashAt(place.get());
    }
  }

  /** Passes a crash point, and says whether an armed crash strikes at it. */
  private boolean crashStrikes() {
    if (isDoomed()) {
      return false;
    }
    if (slot.twins != null) {
      slot.twins.pass(slot, world.machine());
    }
    slot.crashPoints++;
    return slot.armedCrash != null && slot.pointsToCrash-- == 0;
  }

  private void crashAt(String place) {
    log(
        (requireNonNull(slot.armedCrash).powerLoss() ? Recorder.LOSES_POWER : Recorder.CRASHES)
            + place);
    slot.crashedAt = place;
    survivingDisk = slot.storage.image().copy();
  }

  /** The machine, provided that one of this node's handlers is running. */
  @SuppressWarnings("ReferenceEquality")
  private Machine machine() {
    Machine machine = world.machine();
    if (machine.running != slot) {
      throw new IllegalStateException(
          "the context of " + slot.id() + " was used while none of its handlers was running");
    }
    return machine;
  }
}
