package dev.orrery.internal.script;

import dev.orrery.Addresses;
import dev.orrery.Context;
import dev.orrery.Message;
import dev.orrery.Messages;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.Story;
import dev.orrery.internal.clockwork.Clockwork;
import dev.orrery.internal.clockwork.Healing;
import dev.orrery.internal.clockwork.Weather;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.values.Shape;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Chance;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Listener;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Steps;
import dev.orrery.internal.world.Timer;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The {@link Script} that a definition is given. */
public final class ScriptDriver implements Script {
  private final Machine machine;
  private final Stage stage;
  private final Post post;

  public ScriptDriver(Machine machine) {
    this.machine = machine;
    this.stage = new Stage(machine);
    this.post = new Post(stage);
  }

  @Override
  public void start(Addresses nodes) {
    stage.each(nodes, Step.Start::new);
  }

  @Override
  public void startAll() {
    machine.world.slots.stream().filter(slot -> !slot.isUp()).forEach(slot -> start(slot.id()));
  }

  @Override
  public <M, N extends Node<M>> void call(
      NodeRef<N> node, String label, BiConsumer<N, Context<M>> body) {
    Slot slot = machine.world.slot(node.id());
    String obstacle = Steps.whyNotRunning(slot);
    if (obstacle != null) {
      throw stage.impossible(StepText.phrase(new Step.Scripted(slot.name(), label), ""), obstacle);
    }
    stage.perform(Chance.Source.of(stage.takeDraws()), () -> machine.rules.call(slot, label, body));
  }

  @Override
  public void act(Addresses nodes, String action) {
    stage.each(nodes, node -> new Step.Act(node, action));
  }

  @Override
  public Script drawing(long... draws) {
    stage.drawNext(draws);
    return this;
  }

  @Override
  public void advance(Duration time) {
    runFor(time, message -> true);
  }

  @Override
  public void advance(Addresses nodes, Duration time) {
    for (Slot slot : machine.world.slots(nodes)) {
      advanceClocks(slot, time.toNanos());
      List<Timer> due =
          slot.timers.values().stream()
              .filter(timer -> timer.due <= machine.now())
              .sorted(Comparator.comparingLong(timer -> timer.localDue))
              .toList();
      for (Timer timer : due) {
        if (timer.isPending() && slot.isRunning() && !slot.timersPaused) {
          stage.take(new Step.Fire(slot.name(), timer.name()));
        }
      }
    }
  }

  @Override
  public void fire(Addresses nodes, String name) {
    for (Slot slot : machine.world.slots(nodes)) {
      Timer timer = slot.timers.get(name);
      if (timer != null && timer.due > machine.now()) {
        advanceClocks(slot, timer.localDue - slot.clock.nanoTime(machine.now()));
      }
      stage.take(new Step.Fire(slot.name(), name));
    }
  }

  /** Leaves any fixed draws for the timer that follows. */
  private void advanceClocks(Slot slot, long nanos) {
    stage.take(new Step.Advance(slot.name(), nanos), Chance.Source.of(List.of()));
  }

  @Override
  public void stepClock(Addresses nodes, Duration amount) {
    stage.each(nodes, node -> new Step.StepClock(node, amount.toNanos(), Step.StepClock.NOW));
  }

  @Override
  public void drift(Addresses nodes, double share) {
    stage.each(nodes, node -> new Step.Drift(node, Math.round(share * 1e6)));
  }

  @Override
  public List<Message> pending(Predicate<Message> which) {
    return List.copyOf(post.pending(which));
  }

  @Override
  public void deliver(Predicate<Message> which) {
    post.deliver(which);
  }

  @Override
  public int deliverAll(Predicate<Message> which) {
    return post.deliverAll(which);
  }

  @Override
  public void deliverUntilQuiet(Predicate<Message> which) {
    post.deliverUntilQuiet(which);
  }

  @Override
  public void drop(Predicate<Message> which) {
    post.drop(which);
  }

  @Override
  public int dropAll(Predicate<Message> which) {
    return post.dropAll(which);
  }

  @Override
  public void duplicate(Predicate<Message> which) {
    post.duplicate(which);
  }

  @Override
  public int hold(Predicate<Message> which) {
    return post.hold(which);
  }

  @Override
  public void release(Predicate<Message> which) {
    post.release(which);
  }

  @Override
  public void cut(Addresses a, Addresses b) {
    stage.take(new Step.Cut(Stage.names(a), Stage.names(b), true, false));
  }

  @Override
  public void cutOneWay(Addresses from, Addresses to) {
    stage.take(new Step.Cut(Stage.names(from), Stage.names(to), false, false));
  }

  @Override
  public void isolate(Addresses nodes) {
    cut(nodes, () -> everyone().stream().filter(id -> !nodes.ids().contains(id)).toList());
  }

  @Override
  public void heal(Addresses a, Addresses b) {
    machine.world.slots(Addresses.of(a, b));
    // Healing links that are whole is no mistake, and no step.
    machine.rules.attempt(new Step.Heal(Stage.names(a), Stage.names(b), true, false));
    stage.checkGoing();
  }

  @Override
  public void healAll() {
    heal(this::everyone, this::everyone);
  }

  private List<NodeId> everyone() {
    return machine.world.slots.stream().map(Slot::id).toList();
  }

  @Override
  public void disconnect(Addresses a, Addresses b) {
    Stage.names(a).forEach(node -> stage.each(b, peer -> new Step.Disconnect(node, peer)));
  }

  @Override
  public void reconnect(Addresses a, Addresses b) {
    Stage.names(a).forEach(node -> stage.each(b, peer -> new Step.Reconnect(node, peer)));
  }

  @Override
  public void crash(Addresses nodes) {
    stage.each(nodes, node -> new Step.Crash(node, false, Step.Crash.NOW));
  }

  @Override
  public void stop(Addresses nodes) {
    stage.each(nodes, Step.Stop::new);
  }

  @Override
  public void powerLoss(Addresses nodes) {
    powerLoss(nodes, Step.Crash.NOW);
  }

  private void powerLoss(Addresses nodes, long point) {
    for (String node : Stage.names(nodes)) {
      Chance.Source fate = stage.hasDraws() ? Chance.Source.of(stage.takeDraws()) : bound -> 0;
      stage.machine.chance.supplyPowerLoss(stage.machine.world.slot(node), fate);
      stage.take(new Step.Crash(node, true, point));
    }
  }

  @Override
  public void crashAfter(Addresses nodes, int effects) {
    stage.each(nodes, node -> new Step.Crash(node, false, pointAfter(effects)));
  }

  @Override
  public void powerLossAfter(Addresses nodes, int effects) {
    powerLoss(nodes, pointAfter(effects));
  }

  @Override
  public void fillDisk(Addresses nodes) {
    trouble(nodes, Step.DiskFault.Trouble.FULL);
  }

  @Override
  public void freeDisk(Addresses nodes) {
    trouble(nodes, Step.DiskFault.Trouble.NOT_FULL);
  }

  @Override
  public void failNextIo(Addresses nodes) {
    trouble(nodes, Step.DiskFault.Trouble.IO_ERROR);
  }

  @Override
  public void failNextSync(Addresses nodes) {
    trouble(nodes, Step.DiskFault.Trouble.SYNC_FAILURE);
  }

  @Override
  public void flipBit(Addresses nodes) {
    trouble(nodes, Step.DiskFault.Trouble.BIT_FLIP);
  }

  private void trouble(Addresses nodes, Step.DiskFault.Trouble trouble) {
    stage.each(nodes, node -> new Step.DiskFault(node, trouble));
  }

  private static long pointAfter(int effects) {
    return Math.max(0, 2L * effects - 1);
  }

  @Override
  public void pause(Addresses nodes) {
    stage.each(nodes, node -> new Step.Pause(node, false));
  }

  @Override
  public void resume(Addresses nodes) {
    stage.each(nodes, node -> new Step.Resume(node, false));
  }

  @Override
  public void runFor(Duration time) {
    runFor(time, post::isHeld);
  }

  private void runFor(Duration time, Predicate<Envelope> held) {
    if (time.isNegative()) {
      throw stage.impossible("time passes", "time cannot go back");
    }
    long end = machine.now() + time.toNanos();
    naturally(held, clockwork -> clockwork.runUntil(end));
    waitUntil(end);
  }

  @Override
  public void runUntil(String what, BooleanSupplier condition, Duration limit) {
    long end = machine.now() + limit.toNanos();
    naturally(
        post::isHeld,
        clockwork -> {
          boolean more = true;
          while (more && !condition.getAsBoolean()) {
            more = clockwork.advance(end);
          }
        });
    if (!condition.getAsBoolean()) {
      waitUntil(end);
    }
    if (!condition.getAsBoolean()) {
      throw stage.disappointed(what, "it did not happen within " + Text.duration(limit.toNanos()));
    }
  }

  private void waitUntil(long time) {
    if (time > machine.now()) {
      machine.setTime(time);
      stage.take(new Step.Wait());
    }
  }

  @Override
  public void settle(Addresses... lost) {
    List<String> names = machine.world.slots(Addresses.of(lost)).stream().map(Slot::name).toList();
    post.release(Messages.any());
    naturally(post::isHeld, clockwork -> Healing.run(clockwork, names));
  }

  private void naturally(Predicate<Envelope> held, Consumer<Clockwork> run) {
    stage.checkGoing();
    Clockwork.Onlooker holder =
        new Clockwork.Onlooker() {
          @Override
          public boolean holds(Envelope message) {
            return held.test(message);
          }
        };
    run.accept(new Clockwork(machine, Weather.calm(machine), holder));
    machine.listener = Listener.DEAF;
    stage.checkGoing();
  }

  @Override
  public void expect(String what, boolean holds) {
    if (!holds) {
      throw stage.disappointed(what, "expected: " + what);
    }
  }

  @Override
  public <T> void expect(String what, T expected, @Nullable T actual) {
    if (!Objects.deepEquals(expected, actual)) {
      String wanted = Text.of(expected);
      String found = Text.of(actual);
      if (actual != null && wanted.equals(found)) {
        wanted += " (" + Shape.of(expected).name() + ")";
        found += " (" + Shape.of(actual).name() + ")";
      }
      throw stage.disappointed(what, what + ": expected " + wanted + ", found " + found);
    }
  }

  @Override
  public void note(String text) {
    machine.note(text);
  }

  @Override
  public Story story() {
    return new StoryDriver(stage);
  }
}
