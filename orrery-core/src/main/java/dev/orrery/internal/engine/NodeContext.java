package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.Choices;
import dev.orrery.Disk;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.evidence.History;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.disk.NamedFiles;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.result.Note;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.DecisionStream;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.Frame;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.PortAudit;
import dev.orrery.internal.spi.PublishedValues;
import dev.orrery.internal.spi.Requirements;
import dev.orrery.internal.spi.ScheduleControl;
import dev.orrery.internal.util.code.StackTraces;
import dev.orrery.internal.util.values.Hasher;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's effects on the world. Once a crash has struck inside a handler, the handler runs on to
 * its end and sees its own writes, but nothing that it does is kept.
 */
final class NodeContext implements ParticipantContext, Storage.Gate {
  /**
   * Timers beyond this, which is 73 years, are as good as never; it keeps sums from overflowing.
   */
  private static final long LONGEST = Long.MAX_VALUE / 4;

  private static final Duration LONGEST_DELAY = Duration.ofNanos(LONGEST);

  private final Declarations world;
  private final NodeState node;
  private final Choices choices = this::draw;
  private @Nullable Disk disk;

  /** The disk as it was when the running handler was cut off, or null if it has not been. */
  @Nullable Image survivingDisk;

  NodeContext(Declarations world, NodeState node) {
    this.world = world;
    this.node = node;
  }

  @Override
  public NodeId self() {
    return node.id();
  }

  @Override
  public List<NodeId> peers() {
    return node.peers();
  }

  @Override
  public void broadcast(Object message) {
    if (peers().isEmpty()) {
      notice("broadcast to nobody: its peers are the others of its own world.nodes group");
    }
    ParticipantContext.super.broadcast(message);
  }

  @Override
  public void send(NodeId to, Object message) {
    Simulator simulator = simulator();
    NodeState receiver = world.node(to);
    requireNonNull(message, "a message cannot be null");
    passSend(false, to, message);
    if (!isDoomed()) {
      simulator.network.send(node, receiver, message, false);
    }
    passSend(true, to, message);
  }

  @Override
  public void transmit(NodeId to, Frame frame) {
    simulator().network.send(node, world.node(to), frame, frame.isOrdered());
  }

  @Override
  public void passSend(boolean after, NodeId to, Object message) {
    if (crashStrikes()) {
      crashAt((after ? "after " : "before ") + sending(message, to));
    }
  }

  @Override
  public boolean reaches(NodeId peer) {
    return world.simulator().network.isOpen(node, world.node(peer));
  }

  @Override
  public boolean isRunning() {
    return node.isRunning();
  }

  @Override
  public boolean awaitsClockStep() {
    return node.armedStep != null;
  }

  @Override
  public int addressChanges(NodeId host) {
    return world.node(host).addressChanges;
  }

  @Override
  public Step.NameFault.LookUps lookUps() {
    return world.simulator().names.lookUp(node);
  }

  private static String sending(Object message, NodeId to) {
    return "send " + Text.clip(Envelope.text(message), 60) + " to " + to;
  }

  @Override
  public void setTimer(String name, Duration min, Duration max) {
    if (name.startsWith(Steps.TIMEOUT)) {
      throw new IllegalArgumentException(
          "timer names that start '" + Steps.TIMEOUT + "' are reserved");
    } else if (min.compareTo(max) > 0) {
      throw new IllegalArgumentException("timer " + name + ": " + min + " is more than " + max);
    }
    set(new Timer.Setting(name, nanos(min), nanos(max), 0));
  }

  private void set(Timer.Setting setting) {
    Simulator simulator = simulator();
    if (!isDoomed()) {
      long spread = setting.max() - setting.min();
      long delay = setting.min() + (spread == 0 ? 0 : simulator.decisions.jitter(node, spread + 1));
      simulator.mix(delay);
      simulator.setTimer(node, setting, node.clock.nanoTime(simulator.now()) + delay);
    }
  }

  private static long nanos(Duration delay) {
    return delay.isNegative() ? 0 : delay.compareTo(LONGEST_DELAY) > 0 ? LONGEST : delay.toNanos();
  }

  @Override
  public void cancelTimer(String name) {
    simulator().cancelTimer(node, name);
  }

  @Override
  public long nanoTime() {
    Simulator simulator = simulator();
    simulator.scheduler.clockRead(node);
    return node.clock.nanoTime(simulator.now());
  }

  @Override
  public Instant wallClock() {
    Simulator simulator = simulator();
    simulator.scheduler.clockRead(node);
    node.clockReads++;
    if (node.armedStep != null && node.readsToStep-- == 0) {
      log(new Note.ClockStep().text());
      node.clock = node.clock.stepped(node.armedStep.nanos());
      node.armedStep = null;
    }
    return node.clock.wall(simulator.now());
  }

  @Override
  public Choices random() {
    return choices;
  }

  @Override
  public Choices choices() {
    return choices;
  }

  @Override
  public long trueTime() {
    return world.simulator().now();
  }

  private long draw(long bound) {
    return simulator().decisions.choice(node, bound);
  }

  @Override
  public Disk disk() {
    if (disk == null) {
      disk = new NamedFiles(node.storage, false);
    }
    return disk;
  }

  @Override
  public Storage storage() {
    return node.storage;
  }

  @Override
  public void emit(Record event) {
    if (!isDoomed()) {
      simulator().evidenceLog.emit(node, event);
    }
  }

  @Override
  public Operation invoke(Call call, Duration timeout) {
    Operation operation = invoke(call);
    long number = operation.number();
    set(new Timer.Setting(Steps.TIMEOUT + number, nanos(timeout), nanos(timeout), number));
    return operation;
  }

  @Override
  public Operation invoke(Call call) {
    Operation operation = new Operation(node.id(), ++node.operationsInvoked);
    if (!isDoomed()) {
      simulator().evidenceLog.invoke(node, operation.number(), call);
    }
    return operation;
  }

  @Override
  public Operation invokeOnThread(Call call, int thread) {
    Operation next = new Operation(node.id(), node.operationsInvoked + 1);
    simulator().evidenceLog.attribute(next, node.name() + "/" + thread);
    return invoke(call);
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
    if (!operation.client().equals(node.id())) {
      throw new IllegalArgumentException(node.id() + " cannot end operation " + operation);
    } else if (!isDoomed()) {
      simulator().evidenceLog.endByClient(node, operation.number(), ending, result);
    }
  }

  @Override
  public boolean buggify(String point) {
    return world.allows(StandardFault.BUGGIFY, node) && simulator().buggify(node, point);
  }

  @Override
  public void always(String property, boolean holds) {
    if (!holds) {
      fail(Failure.violation(property, "asserted by " + node.id() + " at " + StackTraces.caller()));
    }
  }

  @Override
  public void sometimes(String property, boolean holds) {
    if (!isDoomed()) {
      simulator().properties.mark(property, holds);
    }
  }

  @Override
  public void exit(int status) {
    if (!isDoomed()) {
      simulator().mix(status);
      log(new Note.Exit(Integer.toString(status)).text());
      if (status != 0 && !node.stopping) {
        notice("exited with status " + status);
        new ExitAudit(simulator()).exitedWithError(node, status);
      }
      node.exitStatus = OptionalInt.of(status);
      node.armedCrash = null;
      survivingDisk = node.storage.image().copy();
    }
  }

  @Override
  public List<NodeId> hosts() {
    return world.nodes.stream()
        .filter(other -> other.can(Ability.MANAGE_CONNECTIONS))
        .map(NodeState::id)
        .toList();
  }

  @Override
  public long nextSeed() {
    return world.simulator().decisions.nextSeed(node);
  }

  @Override
  public DecisionStream decisions(String purpose, long seed) {
    return world.simulator().decisions.stream(node.name(), purpose, seed);
  }

  @Override
  public ScheduleControl schedule() {
    return world.simulator().decisions.schedules.controlOf(node.name());
  }

  @Override
  public void mix(long value) {
    simulator().mix(value);
  }

  @Override
  public void logThreads(Supplier<List<Entry.ThreadState>> changed) {
    Recorder recorder = world.simulator().recorder;
    if (recorder != null && !isDoomed()) {
      recorder.threads(changed);
    }
  }

  @Override
  public boolean isRecording() {
    return world.simulator().recorder != null;
  }

  @Override
  public void log(String line) {
    if (!isDoomed()) {
      world.simulator().note(line);
    }
  }

  @Override
  public void publish(PublishedValues values, String key, @Nullable Object value) {
    simulator().mix(Mix.text(key) + (value == null ? 0 : Hasher.hash(value)));
    if (!values.hasPending()) {
      simulator().unseen.add(values);
    }
    values.publish(key, value);
    simulator().showed(node, "publishes", Collections.singletonMap(key, value));
  }

  @Override
  public void printed(String line) {
    Simulator simulator = world.simulator();
    simulator.linesPrinted++;
    simulator.showed(node, "prints", line);
    if (simulator.recorder != null && !isDoomed()) {
      simulator.recorder.printed(node, line);
    }
  }

  @Override
  public boolean isScripted() {
    return world.isScripted();
  }

  @Override
  public boolean isDisturbed() {
    return world.simulator().isDisturbed();
  }

  @Override
  public Requirements requirements() {
    return world.simulator().requirements;
  }

  @Override
  public PortAudit ports() {
    return world.simulator().ports();
  }

  @Override
  public void notice(String what) {
    world.simulator().notice(node.name() + " " + what);
  }

  @Override
  public void fail(Failure failure) {
    if (!isDoomed()) {
      world.simulator().fail(failure);
    }
  }

  @Override
  public boolean isDoomed() {
    return survivingDisk != null;
  }

  @Override
  public void crashPoint(Supplier<String> place) {
    for (RunObserver observer : simulator().observers) {
      observer.diskChanged(node);
    }
    if (crashStrikes()) {
      crashAt(place.get());
    }
  }

  /** Passes a crash point, and says whether an armed crash strikes at it. */
  private boolean crashStrikes() {
    if (isDoomed()) {
      return false;
    }
    for (RunObserver observer : world.simulator().observers) {
      observer.passingCrashPoint(node);
    }
    node.crashPoints++;
    return node.armedCrash != null && node.pointsToCrash-- == 0;
  }

  private void crashAt(String place) {
    log(new Note.Crash(requireNonNull(node.armedCrash).powerLoss(), place).text());
    node.crashedAt = place;
    if (isRecording() && node.can(Ability.MANAGE_CONNECTIONS)) {
      List<String> frames = StackTraces.userFrames(new Throwable().getStackTrace());
      if (!frames.isEmpty()) {
        log(Note.Stack.of(frames).text());
      }
    }
    survivingDisk = node.storage.image().copy();
  }

  /** The simulator, provided that one of this node's handlers is running. */
  @SuppressWarnings("ReferenceEquality")
  private Simulator simulator() {
    Simulator simulator = world.simulator();
    if (simulator.running != node) {
      throw new IllegalStateException(
          "the context of " + node.id() + " was used while none of its handlers was running");
    }
    return simulator;
  }
}
