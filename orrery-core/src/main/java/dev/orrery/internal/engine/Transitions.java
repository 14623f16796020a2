package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** When each {@link Step} is possible, and what it does. */
public final class Transitions {
  public final NodeLifecycle lifecycle;

  private final Simulator simulator;
  private final Declarations world;
  private long watchBegan = -1;
  private boolean watchingLoop;

  Transitions(Simulator simulator) {
    this.simulator = simulator;
    this.world = simulator.world;
    this.lifecycle = new NodeLifecycle(simulator);
  }

  /** Takes a step if it is possible, and says whether it was. */
  public boolean attempt(Step step) {
    if (simulator.hasFailed() || obstacle(step) != null) {
      simulator.decisions.supply(null);
      return false;
    }
    take(step);
    return true;
  }

  /** Why a step is not possible now, or null if it is. */
  public @Nullable String obstacle(Step step) {
    for (String name : Steps.nodesOf(step)) {
      if (world.find(name) == null) {
        return "there is no node " + name;
      }
    }
    if (step instanceof Step.OnMessage onMessage) {
      return obstacle(onMessage, find(onMessage.message()));
    } else if (step instanceof Step.OnNode onNode) {
      return obstacle(onNode, world.node(onNode.node()));
    } else if (step instanceof Step.Heal heal) {
      boolean any =
          links(heal.clog()).any(nodes(heal.from()), nodes(heal.to()), heal.bothWays(), true);
      return any ? null : "none of those links is " + (heal.clog() ? "clogged" : "cut");
    } else if (step instanceof Step.Boot) {
      return simulator.steps() == 0 && world.nodes.stream().noneMatch(NodeState::isUp)
          ? null
          : "the run has begun";
    }
    return step instanceof Step.Judge && watchBegan < 0 ? "nothing is being watched" : null;
  }

  private @Nullable String obstacle(Step.OnMessage step, @Nullable Envelope message) {
    MessageId id = step.message();
    if (message == null) {
      return "message #"
          + id.number()
          + " from "
          + id.from()
          + " to "
          + id.to()
          + " is not in flight";
    } else if (!message.shape.name().equals(id.type())) {
      return "message #" + id.number() + " on that link is now " + Text.of(message.payload());
    }
    return step instanceof Step.Deliver ? whyUndeliverable(message) : null;
  }

  public @Nullable String whyUndeliverable(Envelope message) {
    NodeState from = message.channel.from;
    NodeState to = message.channel.to;
    if (simulator.network.fate(message) == Network.Fate.DELIVERED) {
      return null;
    } else if (message.ahead() != null) {
      return "the link keeps order, and " + message.ahead() + " is ahead of it";
    } else if (simulator.network.isCut(from, to, true)) {
      return "the link is clogged";
    }
    return simulator.network.isCut(from, to, false) ? "the link is cut" : whyNotRunning(to);
  }

  private @Nullable String obstacle(Step.OnNode step, NodeState nodeState) {
    if (step instanceof Step.Fire fire) {
      return whyNotFire(nodeState, fire.timer());
    } else if (step instanceof Step.Act act) {
      return whyNotAct(nodeState, act.action());
    } else if (step instanceof Step.Scripted) {
      return "only the script that made this call can make it again";
    } else if (step instanceof Step.Start) {
      return nodeState.up ? nodeState.name() + " is already up" : null;
    } else if (step instanceof Step.Crash crash) {
      // A crash can be armed ahead of a start, to strike during recovery; power can fail at any
      // time.
      boolean possible =
          nodeState.up
              || crash.point() != Step.Crash.NOW
              || (crash.powerLoss() && nodeState.everStarted);
      return possible ? null : nodeState.name() + " is down";
    } else if (step instanceof Step.Stop) {
      return nodeState.stopping
          ? nodeState.name() + " is already stopping"
          : whyNotRunning(nodeState);
    } else if (step instanceof Step.Pause pause) {
      boolean already = pause.timersOnly() ? nodeState.timersPaused : nodeState.paused;
      return !nodeState.up
          ? nodeState.name() + " is down"
          : already ? nodeState.name() + " is already paused" : null;
    } else if (step instanceof Step.Resume resume) {
      return (resume.timersOnly() ? nodeState.timersPaused : nodeState.paused)
          ? null
          : nodeState.name() + " is not paused";
    } else if (step instanceof Step.Disconnect close) {
      return whyNotToggle(nodeState, world.node(close.peer()), true);
    } else if (step instanceof Step.Reconnect open) {
      return whyNotToggle(nodeState, world.node(open.peer()), false);
    } else if (step instanceof Step.DiskFault fault) {
      return nodeState.storage.canSuffer(fault.trouble()) ? null : "it would change nothing";
    } else if (step instanceof Step.Drift drift) {
      return Math.abs(drift.ppm()) < 1_000_000 ? null : "a clock cannot drift that much";
    }
    return step instanceof Step.Advance advance && advance.nanos() < 0
        ? "time cannot go back"
        : null;
  }

  private @Nullable String whyNotFire(NodeState nodeState, String name) {
    Timer timer = nodeState.timers.get(name);
    if (!nodeState.isRunning()) {
      return whyNotRunning(nodeState);
    } else if (timer == null) {
      return nodeState.name() + " has not set the timer " + name;
    } else if (nodeState.timersPaused) {
      return "the timers of " + nodeState.name() + " are held up";
    }
    return timer.due > simulator.now()
        ? "the timer is not due for another " + Text.duration(timer.due - simulator.now())
        : null;
  }

  private @Nullable String whyNotAct(NodeState nodeState, String name) {
    ActionRule<?> action = world.action(name, nodeState);
    if (action == null) {
      return nodeState.name() + " has no action " + name;
    } else if (!nodeState.isRunning()) {
      return whyNotRunning(nodeState);
    }
    return action.isEnabledOn(nodeState) ? null : "the action is not enabled";
  }

  private @Nullable String whyNotToggle(NodeState a, NodeState b, boolean closing) {
    if (!simulator.network.hasConnection(a, b)) {
      return "only a FIFO link has a connection";
    }
    boolean already = simulator.network.isClosed(a, b) == closing;
    return already ? "the connection is already " + (closing ? "closed" : "open") : null;
  }

  public static @Nullable String whyNotRunning(NodeState nodeState) {
    return nodeState.isRunning()
        ? null
        : nodeState.name() + (nodeState.up ? " is paused" : " is down");
  }

  /** The message in flight that has this link and number, whatever its type. */
  public @Nullable Envelope find(MessageId id) {
    Channel channel = simulator.network.channel(world.node(id.from()), world.node(id.to()));
    Envelope message = channel.oldest;
    while (message != null && message.number() != id.number()) {
      message = message.later;
    }
    return message;
  }

  /** Takes a step that is possible. */
  public void take(Step step) {
    if (step instanceof Step.OnMessage onMessage) {
      take(onMessage, requireNonNull(find(onMessage.message())));
    } else if (step instanceof Step.Fire fire) {
      simulator.fire(requireNonNull(world.node(fire.node()).timers.get(fire.timer())));
    } else if (step instanceof Step.OnNode onNode) {
      simulator.take(step, () -> apply(onNode, world.node(onNode.node())));
    } else {
      simulator.take(step, () -> apply(step));
    }
  }

  /** Takes a step of this kind on this message, whichever message the step names. */
  public void take(Step.OnMessage kind, Envelope message) {
    if (kind instanceof Step.Deliver) {
      simulator.deliver(message);
    } else if (kind instanceof Step.Drop) {
      simulator.drop(message);
    } else {
      simulator.duplicate(message);
    }
  }

  /** Runs a script's code on a node that is running. */
  @SuppressWarnings("unchecked") // the script holds a reference of the node's type
  public <M, N extends Node<M>> void call(
      NodeState nodeState, String label, BiConsumer<N, Context<M>> body) {
    simulator.take(
        new Step.Scripted(nodeState.name(), label),
        () ->
            simulator.run(
                nodeState, (node, context) -> body.accept((N) node, (Context<M>) context)));
  }

  private void apply(Step.OnNode step, NodeState nodeState) {
    if (step instanceof Step.Act act) {
      ActionRule<?> action = requireNonNull(world.action(act.action(), nodeState));
      action.taken++;
      simulator.run(nodeState, action.body::accept);
    } else if (step instanceof Step.Start) {
      lifecycle.start(nodeState);
    } else if (step instanceof Step.Crash crash) {
      crash(nodeState, crash);
    } else if (step instanceof Step.Stop) {
      lifecycle.stop(nodeState);
    } else if (step instanceof Step.Pause pause) {
      nodeState.paused |= !pause.timersOnly();
      nodeState.timersPaused |= pause.timersOnly();
    } else if (step instanceof Step.Resume resume) {
      resume(nodeState, resume.timersOnly());
    } else if (step instanceof Step.Disconnect close) {
      lifecycle.disconnect(nodeState, world.node(close.peer()));
    } else if (step instanceof Step.Reconnect open) {
      lifecycle.reconnect(nodeState, world.node(open.peer()));
    } else if (step instanceof Step.StepClock jump) {
      stepClock(nodeState, jump);
    } else if (step instanceof Step.Drift drift) {
      setClock(nodeState, nodeState.clock.drifting(drift.ppm(), simulator.now()));
    } else if (step instanceof Step.Advance advance) {
      setClock(nodeState, nodeState.clock.advanced(advance.nanos()));
    } else if (step instanceof Step.DiskFault fault) {
      nodeState.storage.suffer(
          fault.trouble(), bound -> simulator.decisions.choice(nodeState, bound));
    }
  }

  private void apply(Step step) {
    if (step instanceof Step.Boot boot) {
      boot.crashes().forEach(crash -> crash(world.node(crash.node()), crash));
      boot.clockSteps().forEach(jump -> stepClock(world.node(jump.node()), jump));
      world.nodes.forEach(lifecycle::start);
    } else if (step instanceof Step.Cut cut) {
      links(cut.clog()).set(nodes(cut.from()), nodes(cut.to()), cut.bothWays(), true);
    } else if (step instanceof Step.Heal heal) {
      links(heal.clog()).set(nodes(heal.from()), nodes(heal.to()), heal.bothWays(), false);
      simulator.listener.released();
    } else if (step instanceof Step.Settle settle) {
      settle(nodes(settle.lost()));
    } else if (step instanceof Step.Watch watch) {
      watchBegan = simulator.now();
      watchingLoop = watch.loop();
      simulator.properties.watch();
    } else if (step instanceof Step.Judge) {
      simulator
          .properties
          .judge()
          .ifPresent(late -> simulator.fail(Failure.violation(late.name(), neverHeld())));
    } else if (step instanceof Step.Stuck) {
      BooleanSupplier finished = world.bounds.finished;
      if (finished != null && !finished.getAsBoolean()) {
        simulator.fail(
            Failure.violation(
                Failure.NO_DEADLOCK, "nothing more can happen, and the system has not finished"));
      }
    }
  }

  private String neverHeld() {
    return watchingLoop
        ? "it holds nowhere in a loop that can repeat for ever"
        : "faults stopped, yet it held at no moment of the last "
            + Text.duration(simulator.now() - watchBegan);
  }

  private void crash(NodeState nodeState, Step.Crash crash) {
    if (crash.point() == Step.Crash.NOW) {
      lifecycle.crash(nodeState, crash.powerLoss());
    } else {
      nodeState.armedCrash = crash;
      nodeState.pointsToCrash = crash.point();
    }
  }

  private void resume(NodeState nodeState, boolean timersOnly) {
    if (timersOnly) {
      nodeState.timersPaused = false;
    } else {
      lifecycle.resume(nodeState);
    }
    simulator.listener.released();
  }

  private static void stepClock(NodeState nodeState, Step.StepClock jump) {
    if (jump.read() == Step.StepClock.NOW) {
      nodeState.clock = nodeState.clock.stepped(jump.nanos());
    } else {
      nodeState.armedStep = jump;
      nodeState.readsToStep = jump.read();
    }
  }

  private void setClock(NodeState nodeState, NodeClock clock) {
    nodeState.clock = clock;
    for (Timer timer : List.copyOf(nodeState.timers.values())) {
      simulator.setTimer(nodeState, timer.setting, timer.localDue);
    }
  }

  /** Mends links, clocks and disks. Starting, resuming and reconnecting are steps of their own. */
  private void settle(List<NodeState> lost) {
    simulator.network.cut.clear();
    simulator.network.clogged.clear();
    simulator.network.cut.set(lost, world.nodes, true, true);
    for (NodeState nodeState : world.nodes) {
      nodeState.lost = lost.contains(nodeState);
      nodeState.armedCrash = null;
      nodeState.armedStep = null;
      nodeState.timersPaused = false;
      nodeState.storage.mend();
      if (nodeState.clock.ppm() != 0) {
        setClock(nodeState, nodeState.clock.drifting(0, simulator.now()));
      }
    }
    simulator.listener.released();
  }

  private LinkSet links(boolean clog) {
    return clog ? simulator.network.clogged : simulator.network.cut;
  }

  private List<NodeState> nodes(List<String> names) {
    return names.stream().map(world::node).toList();
  }
}
