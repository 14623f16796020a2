package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.result.StepVisitor;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The effect of each kind of step, which must be possible. */
final class StepEffects implements StepVisitor<@Nullable Void> {
  private final Simulator simulator;
  private final Declarations world;
  private final NodeLifecycle lifecycle;
  private long watchBegan = -1;
  private boolean watchingLoop;

  StepEffects(Simulator simulator, NodeLifecycle lifecycle) {
    this.simulator = simulator;
    this.world = simulator.world;
    this.lifecycle = lifecycle;
  }

  boolean isWatching() {
    return watchBegan >= 0;
  }

  @Override
  public @Nullable Void visit(Step.Deliver step) {
    simulator.deliver(message(step));
    return null;
  }

  @Override
  public @Nullable Void visit(Step.Drop step) {
    simulator.drop(message(step));
    return null;
  }

  @Override
  public @Nullable Void visit(Step.Duplicate step) {
    simulator.duplicate(message(step));
    return null;
  }

  @Override
  public @Nullable Void visit(Step.Fire step) {
    simulator.fire(requireNonNull(node(step).timers.get(step.timer())));
    return null;
  }

  @Override
  public @Nullable Void visit(Step.Act step) {
    return take(step, () -> act(node(step), step.action()));
  }

  @Override
  public @Nullable Void visit(Step.Scripted step) {
    return take(step, () -> {});
  }

  @Override
  public @Nullable Void visit(Step.Boot step) {
    return take(step, () -> boot(step));
  }

  @Override
  public @Nullable Void visit(Step.Start step) {
    return take(step, () -> lifecycle.start(node(step)));
  }

  @Override
  public @Nullable Void visit(Step.Stop step) {
    return take(step, () -> lifecycle.stop(node(step)));
  }

  @Override
  public @Nullable Void visit(Step.Crash step) {
    return take(step, () -> crash(node(step), step));
  }

  @Override
  public @Nullable Void visit(Step.Pause step) {
    return take(step, () -> pause(node(step), step.timersOnly()));
  }

  @Override
  public @Nullable Void visit(Step.Resume step) {
    return take(step, () -> resume(node(step), step.timersOnly()));
  }

  @Override
  public @Nullable Void visit(Step.Cut step) {
    return take(
        step,
        () ->
            simulator
                .network
                .links(step.clog())
                .set(world.nodes(step.from()), world.nodes(step.to()), step.bothWays(), true));
  }

  @Override
  public @Nullable Void visit(Step.Heal step) {
    return take(step, () -> heal(step));
  }

  @Override
  public @Nullable Void visit(Step.Disconnect step) {
    return take(step, () -> lifecycle.disconnect(node(step), world.node(step.peer())));
  }

  @Override
  public @Nullable Void visit(Step.Reconnect step) {
    return take(step, () -> lifecycle.reconnect(node(step), world.node(step.peer())));
  }

  @Override
  public @Nullable Void visit(Step.NameFault step) {
    return take(step, () -> simulator.names.setLookUps(node(step), step.lookUps()));
  }

  @Override
  public @Nullable Void visit(Step.ChangeAddress step) {
    return take(step, () -> lifecycle.changeAddress(node(step)));
  }

  @Override
  public @Nullable Void visit(Step.StepClock step) {
    return take(step, () -> stepClock(node(step), step));
  }

  @Override
  public @Nullable Void visit(Step.Drift step) {
    return take(
        step, () -> setClock(node(step), node(step).clock.drifting(step.ppm(), simulator.now())));
  }

  @Override
  public @Nullable Void visit(Step.Advance step) {
    return take(step, () -> setClock(node(step), node(step).clock.advanced(step.nanos())));
  }

  @Override
  public @Nullable Void visit(Step.DiskFault step) {
    return take(
        step,
        () ->
            node(step)
                .storage
                .suffer(step.trouble(), bound -> simulator.decisions.choice(node(step), bound)));
  }

  @Override
  public @Nullable Void visit(Step.SlowDisk step) {
    return take(step, () -> setDiskSpeed(node(step), step));
  }

  @Override
  public @Nullable Void visit(Step.Wait step) {
    return take(step, () -> {});
  }

  @Override
  public @Nullable Void visit(Step.Settle step) {
    return take(step, () -> settle(world.nodes(step.lost())));
  }

  @Override
  public @Nullable Void visit(Step.Watch step) {
    return take(step, () -> watch(step.loop()));
  }

  @Override
  public @Nullable Void visit(Step.Judge step) {
    return take(
        step,
        () ->
            simulator
                .properties
                .judge()
                .ifPresent(
                    late ->
                        simulator.fail(
                            Failure.violation(
                                late.name(), neverHeld() + NodeState.waitsOf(world.nodes)))));
  }

  @Override
  public @Nullable Void visit(Step.Stuck step) {
    return take(step, () -> checkFinished());
  }

  private @Nullable Void take(Step step, Runnable effect) {
    simulator.take(step, effect);
    return null;
  }

  private void act(NodeState node, String name) {
    ActionRule<?> action = requireNonNull(world.action(name, node));
    action.taken++;
    simulator.run(node, participant -> action.body.accept(participant.state(), node.context));
  }

  private void boot(Step.Boot boot) {
    boot.crashes().forEach(crash -> crash(node(crash), crash));
    boot.clockSteps().forEach(jump -> stepClock(node(jump), jump));
    world.startUp.first().forEach(lifecycle::start);
  }

  private static void pause(NodeState node, boolean timersOnly) {
    node.paused |= !timersOnly;
    node.timersPaused |= timersOnly;
  }

  private void heal(Step.Heal heal) {
    simulator
        .network
        .links(heal.clog())
        .set(world.nodes(heal.from()), world.nodes(heal.to()), heal.bothWays(), false);
    simulator.scheduler.released();
  }

  private void watch(boolean loop) {
    watchBegan = simulator.now();
    watchingLoop = loop;
    simulator.properties.watch();
  }

  private void checkFinished() {
    BooleanSupplier finished = world.bounds.finished;
    if (finished != null && !finished.getAsBoolean()) {
      simulator.fail(
          Failure.violation(
              Failure.NO_DEADLOCK, "nothing more can happen, and the system has not finished"));
    }
  }

  private String neverHeld() {
    return watchingLoop
        ? "it holds nowhere in a loop that can repeat for ever"
        : "faults stopped, yet it stayed false throughout the last "
            + Text.duration(simulator.now() - watchBegan);
  }

  private void crash(NodeState node, Step.Crash crash) {
    if (crash.point() == Step.Crash.NOW) {
      lifecycle.crash(node, crash.powerLoss());
    } else {
      node.armedCrash = crash;
      node.pointsToCrash = crash.point();
    }
  }

  private void resume(NodeState node, boolean timersOnly) {
    if (timersOnly) {
      node.timersPaused = false;
    } else {
      lifecycle.resume(node);
    }
    simulator.scheduler.released();
  }

  private void stepClock(NodeState node, Step.StepClock jump) {
    if (jump.read() == Step.StepClock.NOW) {
      node.clock = node.clock.stepped(jump.nanos());
      if (node.participant.awaitsWallClock()) {
        simulator.run(node, Participant::wallClockStepped);
      }
    } else {
      node.armedStep = jump;
      node.readsToStep = jump.read();
    }
  }

  private void setDiskSpeed(NodeState node, Step.SlowDisk step) {
    node.storage.slowDown(step.nanos(), step.writesToo());
    if (step.nanos() == 0) {
      lifecycle.diskRecovered(node);
    }
  }

  private void setClock(NodeState node, NodeClock clock) {
    node.clock = clock;
    for (Timer timer : List.copyOf(node.timers.values())) {
      simulator.setTimer(node, timer.setting, timer.localDue);
    }
  }

  /** Mends links, clocks and disks. Starting, resuming and reconnecting are steps of their own. */
  private void settle(List<NodeState> lost) {
    simulator.network.cut.clear();
    simulator.network.clogged.clear();
    simulator.network.cut.set(lost, world.nodes, true, true);
    for (NodeState node : world.nodes) {
      node.lost = lost.contains(node);
      node.armedCrash = null;
      node.armedStep = null;
      node.timersPaused = false;
      node.storage.mend();
      if (node.clock.ppm() != 0) {
        setClock(node, node.clock.drifting(0, simulator.now()));
      }
      simulator.names.setLookUps(node, Step.NameFault.LookUps.WORK);
      simulator.runMachine(node, Machine::faultsStopped);
      if (node.storage.isSlow()) {
        setDiskSpeed(node, Step.SlowDisk.ended(node.name()));
      }
    }
    simulator.scheduler.released();
  }

  private Envelope message(Step.OnMessage step) {
    return requireNonNull(simulator.transitions.find(step.message()));
  }

  private NodeState node(Step.OnNode step) {
    return world.node(step.node());
  }
}
