package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.result.StepVisitor;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import org.jspecify.annotations.Nullable;

/** The precondition of each kind of step: why it is not possible now, or null if it is. */
final class StepObstacles implements StepVisitor<@Nullable String> {
  private final Simulator simulator;
  private final Declarations world;

  StepObstacles(Simulator simulator) {
    this.simulator = simulator;
    this.world = simulator.world;
  }

  @Override
  public @Nullable String visit(Step.Deliver step) {
    String missing = whyNotInFlight(step);
    return missing != null
        ? missing
        : simulator.transitions.whyUndeliverable(
            requireNonNull(simulator.transitions.find(step.message())));
  }

  @Override
  public @Nullable String visit(Step.Drop step) {
    return whyNotInFlight(step);
  }

  @Override
  public @Nullable String visit(Step.Duplicate step) {
    return whyNotInFlight(step);
  }

  @Override
  public @Nullable String visit(Step.Fire step) {
    return whyNotFire(node(step), step.timer());
  }

  @Override
  public @Nullable String visit(Step.Act step) {
    return whyNotAct(node(step), step.action());
  }

  @Override
  public @Nullable String visit(Step.Scripted step) {
    return "only the script that made this call can make it again";
  }

  @Override
  public @Nullable String visit(Step.Boot step) {
    return simulator.steps() == 0 && world.nodes.stream().noneMatch(NodeState::isUp)
        ? null
        : "the run has begun";
  }

  @Override
  public @Nullable String visit(Step.Start step) {
    return node(step).up ? step.node() + " is already up" : null;
  }

  @Override
  public @Nullable String visit(Step.Stop step) {
    return node(step).stopping
        ? step.node() + " is already stopping"
        : Transitions.whyNotRunning(node(step));
  }

  @Override
  public @Nullable String visit(Step.Crash step) {
    NodeState node = node(step);
    // A crash can be armed ahead of a start, to strike during recovery. Power can fail at any time.
    boolean possible =
        node.up || step.point() != Step.Crash.NOW || (step.powerLoss() && node.everStarted);
    return possible ? null : step.node() + " is down";
  }

  @Override
  public @Nullable String visit(Step.Pause step) {
    NodeState node = node(step);
    if (!node.up) {
      return step.node() + " is down";
    }
    return (step.timersOnly() ? node.timersPaused : node.paused)
        ? step.node() + " is already paused"
        : null;
  }

  @Override
  public @Nullable String visit(Step.Resume step) {
    NodeState node = node(step);
    return (step.timersOnly() ? node.timersPaused : node.paused)
        ? null
        : step.node() + " is not paused";
  }

  @Override
  public @Nullable String visit(Step.Cut step) {
    return null;
  }

  @Override
  public @Nullable String visit(Step.Heal step) {
    boolean any =
        simulator
            .network
            .links(step.clog())
            .any(world.nodes(step.from()), world.nodes(step.to()), step.bothWays(), true);
    return any ? null : "none of those links is " + (step.clog() ? "clogged" : "cut");
  }

  @Override
  public @Nullable String visit(Step.Disconnect step) {
    return whyNotToggle(node(step), world.node(step.peer()), true);
  }

  @Override
  public @Nullable String visit(Step.Reconnect step) {
    return whyNotToggle(node(step), world.node(step.peer()), false);
  }

  @Override
  public @Nullable String visit(Step.NameFault step) {
    return node(step).lookUps == step.lookUps() ? "it would change nothing" : whyNoHost(node(step));
  }

  @Override
  public @Nullable String visit(Step.ChangeAddress step) {
    return whyNoHost(node(step));
  }

  @Override
  public @Nullable String visit(Step.StepClock step) {
    return null;
  }

  @Override
  public @Nullable String visit(Step.Drift step) {
    return Math.abs(step.ppm()) < 1_000_000 ? null : "a clock cannot drift that much";
  }

  @Override
  public @Nullable String visit(Step.Advance step) {
    return step.nanos() < 0 ? "time cannot go back" : null;
  }

  @Override
  public @Nullable String visit(Step.DiskFault step) {
    return node(step).storage.canSuffer(step.trouble()) ? null : "it would change nothing";
  }

  @Override
  public @Nullable String visit(Step.SlowDisk step) {
    if (!node(step).can(Ability.WAIT_FOR_DISK)) {
      return "the handlers of " + step.node() + " take no time; only a host waits for its disk";
    } else if (step.nanos() < 0) {
      return "time cannot go back";
    }
    boolean slow = node(step).storage.isSlow();
    return slow != (step.nanos() > 0)
        ? null
        : "the disk is " + (slow ? "already" : "not") + " slow";
  }

  @Override
  public @Nullable String visit(Step.Wait step) {
    return null;
  }

  @Override
  public @Nullable String visit(Step.Settle step) {
    return null;
  }

  @Override
  public @Nullable String visit(Step.Watch step) {
    return null;
  }

  @Override
  public @Nullable String visit(Step.Judge step) {
    return simulator.transitions.effects.isWatching() ? null : "nothing is being watched";
  }

  @Override
  public @Nullable String visit(Step.Stuck step) {
    return null;
  }

  private static @Nullable String whyNoHost(NodeState node) {
    return node.can(Ability.MANAGE_CONNECTIONS) ? null : node.name() + " is no host";
  }

  private @Nullable String whyNotInFlight(Step.OnMessage step) {
    MessageId id = step.message();
    Envelope message = simulator.transitions.find(id);
    if (message == null) {
      return "message #"
          + id.number()
          + " from "
          + id.from()
          + " to "
          + id.to()
          + " is not in flight";
    }
    return message.shape.name().equals(id.type())
        ? null
        : "message #" + id.number() + " on that link is now " + Text.of(message.payload());
  }

  private @Nullable String whyNotFire(NodeState node, String name) {
    Timer timer = node.timers.get(name);
    boolean kernel = timer != null && timer.isKernels();
    if (!node.isRunning() && !kernel) {
      return Transitions.whyNotRunning(node);
    } else if (timer == null) {
      return node.name() + " has not set the timer " + name;
    } else if (node.timersPaused && !kernel) {
      return "the timers of " + node.name() + " are held up";
    }
    return timer.due > simulator.now()
        ? "the timer is not due for another " + Text.duration(timer.due - simulator.now())
        : null;
  }

  private @Nullable String whyNotAct(NodeState node, String name) {
    ActionRule<?> action = world.action(name, node);
    if (action == null) {
      return node.name() + " has no action " + name;
    } else if (!node.isRunning()) {
      return Transitions.whyNotRunning(node);
    }
    return action.isEnabledOn(node) ? null : "the action is not enabled";
  }

  private @Nullable String whyNotToggle(NodeState a, NodeState b, boolean closing) {
    if (!simulator.network.hasConnection(a, b)) {
      return "only a FIFO link has a connection";
    }
    boolean already = simulator.network.isClosed(a, b) == closing;
    return already ? "the connection is already " + (closing ? "closed" : "open") : null;
  }

  private NodeState node(Step.OnNode step) {
    return world.node(step.node());
  }
}
