package dev.orrery.internal.world;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.internal.values.Text;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When each {@link Step} is possible, and what it does. */
public final class Steps {
  public final Lives lives;

  private final Machine machine;
  private final Declarations world;
  private long watchBegan = -1;
  private boolean watchingLoop;

  Steps(Machine machine) {
    this.machine = machine;
    this.world = machine.world;
    this.lives = new Lives(machine);
  }

  /** Takes a step if it is possible, and says whether it was. */
  public boolean attempt(Step step) {
    if (machine.hasFailed() || obstacle(step) != null) {
      machine.chance.supply(null);
      return false;
    }
    take(step);
    return true;
  }

  /** Why a step is not possible now, or null if it is. */
  public @Nullable String obstacle(Step step) {
    for (String name : nodesOf(step)) {
      if (world.find(name) == null) {
        return "there is no node " + name;
      }
    }
    if (step instanceof Step.OnMessage onMessage) {
      return obstacle(onMessage, find(onMessage.message()));
    } else if (step instanceof Step.OnNode onNode) {
      return obstacle(onNode, world.slot(onNode.node()));
    } else if (step instanceof Step.Heal heal) {
      boolean any =
          links(heal.clog()).any(slots(heal.from()), slots(heal.to()), heal.bothWays(), true);
      return any ? null : "none of those links is " + (heal.clog() ? "clogged" : "cut");
    } else if (step instanceof Step.Boot) {
      return machine.steps() == 0 && world.slots.stream().noneMatch(Slot::isUp)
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
    Slot from = message.channel.from;
    Slot to = message.channel.to;
    if (machine.network.fate(message) == Network.Fate.DELIVERED) {
      return null;
    } else if (message.ahead() != null) {
      return "the link keeps order, and " + message.ahead() + " is ahead of it";
    } else if (machine.network.isCut(from, to, true)) {
      return "the link is clogged";
    }
    return machine.network.isCut(from, to, false) ? "the link is cut" : whyNotRunning(to);
  }

  private @Nullable String obstacle(Step.OnNode step, Slot slot) {
    if (step instanceof Step.Fire fire) {
      return whyNotFire(slot, fire.timer());
    } else if (step instanceof Step.Act act) {
      return whyNotAct(slot, act.action());
    } else if (step instanceof Step.Scripted) {
      return "only the script that made this call can make it again";
    } else if (step instanceof Step.Start) {
      return slot.up ? slot.name() + " is already up" : null;
    } else if (step instanceof Step.Crash crash) {
      // A crash can be armed ahead of a start, to strike during recovery; power can fail at any
      // time.
      boolean possible =
          slot.up || crash.point() != Step.Crash.NOW || (crash.powerLoss() && slot.everStarted);
      return possible ? null : slot.name() + " is down";
    } else if (step instanceof Step.Stop) {
      return slot.stopping ? slot.name() + " is already stopping" : whyNotRunning(slot);
    } else if (step instanceof Step.Pause pause) {
      boolean already = pause.timersOnly() ? slot.timersPaused : slot.paused;
      return !slot.up
          ? slot.name() + " is down"
          : already ? slot.name() + " is already paused" : null;
    } else if (step instanceof Step.Resume resume) {
      return (resume.timersOnly() ? slot.timersPaused : slot.paused)
          ? null
          : slot.name() + " is not paused";
    } else if (step instanceof Step.Disconnect close) {
      return whyNotToggle(slot, world.slot(close.peer()), true);
    } else if (step instanceof Step.Reconnect open) {
      return whyNotToggle(slot, world.slot(open.peer()), false);
    } else if (step instanceof Step.DiskFault fault) {
      return slot.storage.canSuffer(fault.trouble()) ? null : "it would change nothing";
    } else if (step instanceof Step.Drift drift) {
      return Math.abs(drift.ppm()) < 1_000_000 ? null : "a clock cannot drift that much";
    }
    return step instanceof Step.Advance advance && advance.nanos() < 0
        ? "time cannot go back"
        : null;
  }

  private @Nullable String whyNotFire(Slot slot, String name) {
    Timer timer = slot.timers.get(name);
    if (!slot.isRunning()) {
      return whyNotRunning(slot);
    } else if (timer == null) {
      return slot.name() + " has not set the timer " + name;
    } else if (slot.timersPaused) {
      return "the timers of " + slot.name() + " are held up";
    }
    return timer.due > machine.now()
        ? "the timer is not due for another " + Text.duration(timer.due - machine.now())
        : null;
  }

  private @Nullable String whyNotAct(Slot slot, String name) {
    ActionRule<?> action = world.action(name, slot);
    if (action == null) {
      return slot.name() + " has no action " + name;
    } else if (!slot.isRunning()) {
      return whyNotRunning(slot);
    }
    return action.isEnabledOn(slot) ? null : "the action is not enabled";
  }

  private @Nullable String whyNotToggle(Slot a, Slot b, boolean closing) {
    if (!machine.network.hasConnection(a, b)) {
      return "only a FIFO link has a connection";
    }
    boolean already = machine.network.isClosed(a, b) == closing;
    return already ? "the connection is already " + (closing ? "closed" : "open") : null;
  }

  public static @Nullable String whyNotRunning(Slot slot) {
    return slot.isRunning() ? null : slot.name() + (slot.up ? " is paused" : " is down");
  }

  /** The message in flight that has this link and number, whatever its type. */
  public @Nullable Envelope find(MessageId id) {
    Channel channel = machine.network.channel(world.slot(id.from()), world.slot(id.to()));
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
      machine.fire(requireNonNull(world.slot(fire.node()).timers.get(fire.timer())));
    } else if (step instanceof Step.OnNode onNode) {
      machine.take(step, () -> apply(onNode, world.slot(onNode.node())));
    } else {
      machine.take(step, () -> apply(step));
    }
  }

  /** Takes a step of this kind on this message, whichever message the step names. */
  public void take(Step.OnMessage kind, Envelope message) {
    if (kind instanceof Step.Deliver) {
      machine.deliver(message);
    } else if (kind instanceof Step.Drop) {
      machine.drop(message);
    } else {
      machine.duplicate(message);
    }
  }

  /** Runs a script's code on a node that is running. */
  @SuppressWarnings("unchecked") // the script holds a reference of the node's type
  public <M, N extends Node<M>> void call(Slot slot, String label, BiConsumer<N, Context<M>> body) {
    machine.take(
        new Step.Scripted(slot.name(), label),
        () -> machine.run(slot, (node, context) -> body.accept((N) node, (Context<M>) context)));
  }

  private void apply(Step.OnNode step, Slot slot) {
    if (step instanceof Step.Act act) {
      ActionRule<?> action = requireNonNull(world.action(act.action(), slot));
      action.taken++;
      machine.run(slot, action.body::accept);
    } else if (step instanceof Step.Start) {
      lives.start(slot);
    } else if (step instanceof Step.Crash crash) {
      crash(slot, crash);
    } else if (step instanceof Step.Stop) {
      lives.stop(slot);
    } else if (step instanceof Step.Pause pause) {
      slot.paused |= !pause.timersOnly();
      slot.timersPaused |= pause.timersOnly();
    } else if (step instanceof Step.Resume resume) {
      resume(slot, resume.timersOnly());
    } else if (step instanceof Step.Disconnect close) {
      lives.disconnect(slot, world.slot(close.peer()));
    } else if (step instanceof Step.Reconnect open) {
      lives.reconnect(slot, world.slot(open.peer()));
    } else if (step instanceof Step.StepClock jump) {
      stepClock(slot, jump);
    } else if (step instanceof Step.Drift drift) {
      setClock(slot, slot.clock.drifting(drift.ppm(), machine.now()));
    } else if (step instanceof Step.Advance advance) {
      setClock(slot, slot.clock.advanced(advance.nanos()));
    } else if (step instanceof Step.DiskFault fault) {
      slot.storage.suffer(fault.trouble(), bound -> machine.chance.choice(slot, bound));
    }
  }

  private void apply(Step step) {
    if (step instanceof Step.Boot boot) {
      boot.crashes().forEach(crash -> crash(world.slot(crash.node()), crash));
      boot.clockSteps().forEach(jump -> stepClock(world.slot(jump.node()), jump));
      world.slots.forEach(lives::start);
    } else if (step instanceof Step.Cut cut) {
      links(cut.clog()).set(slots(cut.from()), slots(cut.to()), cut.bothWays(), true);
    } else if (step instanceof Step.Heal heal) {
      links(heal.clog()).set(slots(heal.from()), slots(heal.to()), heal.bothWays(), false);
      machine.listener.released();
    } else if (step instanceof Step.Settle settle) {
      settle(slots(settle.lost()));
    } else if (step instanceof Step.Watch watch) {
      watchBegan = machine.now();
      watchingLoop = watch.loop();
      machine.properties.watch();
    } else if (step instanceof Step.Judge) {
      machine
          .properties
          .judge()
          .ifPresent(late -> machine.fail(Failure.violation(late.name(), neverHeld())));
    } else if (step instanceof Step.Stuck) {
      BooleanSupplier finished = world.bounds.finished;
      if (finished != null && !finished.getAsBoolean()) {
        machine.fail(
            Failure.violation(
                Failure.NO_DEADLOCK, "nothing more can happen, and the system has not finished"));
      }
    }
  }

  private String neverHeld() {
    return watchingLoop
        ? "it holds nowhere in a loop that can repeat for ever"
        : "faults stopped, yet it held at no moment of the last "
            + Text.duration(machine.now() - watchBegan);
  }

  private void crash(Slot slot, Step.Crash crash) {
    if (crash.point() == Step.Crash.NOW) {
      lives.crash(slot, crash.powerLoss());
    } else {
      slot.armedCrash = crash;
      slot.pointsToCrash = crash.point();
    }
  }

  private void resume(Slot slot, boolean timersOnly) {
    if (timersOnly) {
      slot.timersPaused = false;
    } else {
      lives.resume(slot);
    }
    machine.listener.released();
  }

  private static void stepClock(Slot slot, Step.StepClock jump) {
    if (jump.read() == Step.StepClock.NOW) {
      slot.clock = slot.clock.stepped(jump.nanos());
    } else {
      slot.armedStep = jump;
      slot.readsToStep = jump.read();
    }
  }

  private void setClock(Slot slot, Clock clock) {
    slot.clock = clock;
    for (Timer timer : List.copyOf(slot.timers.values())) {
      machine.setTimer(slot, timer.setting, timer.localDue);
    }
  }

  /** Mends links, clocks and disks. Starting, resuming and reconnecting are steps of their own. */
  private void settle(List<Slot> lost) {
    machine.network.cut.clear();
    machine.network.clogged.clear();
    machine.network.cut.set(lost, world.slots, true, true);
    for (Slot slot : world.slots) {
      slot.lost = lost.contains(slot);
      slot.armedCrash = null;
      slot.armedStep = null;
      slot.timersPaused = false;
      slot.storage.mend();
      if (slot.clock.ppm() != 0) {
        setClock(slot, slot.clock.drifting(0, machine.now()));
      }
    }
    machine.listener.released();
  }

  private LinkSet links(boolean clog) {
    return clog ? machine.network.clogged : machine.network.cut;
  }

  private List<Slot> slots(List<String> names) {
    return names.stream().map(world::slot).toList();
  }

  /** The names of the nodes that a step mentions. */
  public static List<String> nodesOf(Step step) {
    if (step instanceof Step.OnMessage on) {
      return List.of(on.message().from(), on.message().to());
    } else if (step instanceof Step.Disconnect close) {
      return List.of(close.node(), close.peer());
    } else if (step instanceof Step.Reconnect open) {
      return List.of(open.node(), open.peer());
    } else if (step instanceof Step.OnNode on) {
      return List.of(on.node());
    } else if (step instanceof Step.Boot boot) {
      return boot.armed().stream().map(Step.OnNode::node).toList();
    } else if (step instanceof Step.Cut cut) {
      return Stream.concat(cut.from().stream(), cut.to().stream()).toList();
    } else if (step instanceof Step.Heal heal) {
      return Stream.concat(heal.from().stream(), heal.to().stream()).toList();
    }
    return step instanceof Step.Settle settle ? settle.lost() : List.of();
  }

  /** Whether a step is something going wrong, as opposed to the system's work or a recovery. */
  public static boolean isFault(Step step) {
    return step instanceof Step.Crash
        || step instanceof Step.Stop
        || step instanceof Step.Pause
        || step instanceof Step.Cut
        || step instanceof Step.Disconnect
        || step instanceof Step.StepClock
        || step instanceof Step.Duplicate
        || (step instanceof Step.Drift drift && drift.ppm() != 0)
        || (step instanceof Step.DiskFault fault
            && fault.trouble() != Step.DiskFault.Trouble.NOT_FULL)
        || (step instanceof Step.Settle settle && !settle.lost().isEmpty());
  }
}
