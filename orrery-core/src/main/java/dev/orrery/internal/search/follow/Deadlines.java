package dev.orrery.internal.search.follow;

import dev.orrery.TimerRule;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.EventScheduler;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.Network;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.ScheduledEvent;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.Timer;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The deadlines of messages and timers, which a run that follows given steps must keep. Leaving a
 * step out of a run must not invent a world in which timers never fire or a reliable link never
 * delivers, unless the system has allowed just that.
 */
final class Deadlines implements EventScheduler {
  private static final long NEVER = Long.MAX_VALUE / 2;

  /** A message or timer, and the last moment for it. */
  static final class Due {
    final ScheduledEvent item;
    long deadline;

    /** Whether a cut link or a node that was down could have swallowed it by now. */
    boolean losable;

    /** Whether its deadline came while it could not move, so that it is due at the next release. */
    boolean waiting;

    Due(ScheduledEvent item, long deadline) {
      this.item = item;
      this.deadline = deadline;
    }
  }

  private final Simulator simulator;
  private final List<Due> dues = new ArrayList<>();

  /** Messages that were lost without a step of their own, which keeps a shrunk trace short. */
  private final Set<Envelope> abandoned = new LinkedHashSet<>();

  private Timing timing;
  private boolean faultsStopped;

  /** No deadline lies before this, so that most steps need no search. */
  private long earliest;

  Deadlines(Simulator simulator, Timing timing) {
    this.simulator = simulator;
    this.timing = timing;
    simulator.setScheduler(this);
    simulator.network.messages().forEach(this::sent);
    simulator.world.nodes.forEach(node -> node.timers().values().forEach(this::timerSet));
  }

  @Override
  public void sent(Envelope message) {
    long slack =
        Math.max(
            slack(StandardFault.CLOG, message.channel.from),
            slack(StandardFault.CLOG, message.channel.to));
    add(
        message,
        message.sentAt + Math.max(message.channel.wire.max(), timing.allowedDelay()) + slack);
  }

  @Override
  public void timerSet(Timer timer) {
    add(timer, timer.due + slack(StandardFault.LATE_TIMERS, timer.owner));
  }

  private void add(ScheduledEvent item, long deadline) {
    if (timing.timed()) {
      dues.add(new Due(item, Math.max(deadline, simulator.now())));
      earliest = Math.min(earliest, deadline);
    }
  }

  /** The delay that a fault could explain, if it is allowed without conditions. */
  private long slack(StandardFault kind, NodeState node) {
    long slack = 0;
    for (FaultRule fault : simulator.world.faults) {
      boolean free = fault.atMost().isEmpty() && fault.after() == null && fault.when() == null;
      if (fault.kind() == kind && free && !faultsStopped && fault.covers(node)) {
        Duration longest = fault.longest();
        slack = Math.max(slack, longest == null ? simulator.world.faultPhase() : longest.toNanos());
      }
    }
    return slack;
  }

  @Override
  public void released() {
    for (Due due : dues) {
      if (due.waiting) {
        due.waiting = false;
        due.deadline = simulator.now();
        earliest = 0;
      }
    }
  }

  /** Call just before a step is taken. */
  void before(Step step) {
    if (step instanceof Step.Heal || step instanceof Step.Start || step instanceof Step.Settle) {
      dues.forEach(due -> due.losable |= due.item instanceof Envelope m && wouldBeSwallowed(m));
    }
    if (step instanceof Step.Settle) {
      stopFaults();
    } else if (step instanceof Step.OnMessage && timing.timerRules()) {
      released();
    }
  }

  private boolean wouldBeSwallowed(Envelope message) {
    return message.isPending()
        && message.sentAt + message.channel.wire.min() <= simulator.now()
        && simulator.network.fate(message) == Network.Fate.LOST;
  }

  private void stopFaults() {
    for (Due due : dues) {
      long last = simulator.now();
      if (due.item instanceof Envelope message) {
        due.losable |= simulator.network.isLossy(message);
        last += message.channel.wire.max();
      } else if (due.item instanceof Timer timer) {
        last = Math.max(last, timer.due);
      }
      due.deadline = due.waiting ? due.deadline : Math.min(due.deadline, last);
    }
    faultsStopped = true;
    timing = new Timing(timing.timed(), 0, timing.timerRules());
    earliest = 0;
  }

  boolean isAbandoned(Envelope message) {
    return abandoned.contains(message);
  }

  List<Envelope> abandoned() {
    return abandoned.stream().filter(Envelope::isPending).toList();
  }

  /** Whether the declared world could lose this message now. */
  boolean mayLose(Envelope message) {
    return (simulator.network.isLossy(message) && !faultsStopped)
        || abandoned.contains(message)
        || simulator.network.fate(message) == Network.Fate.LOST
        || dues.stream().anyMatch(due -> due.losable && due.item.equals(message));
  }

  /** The message in flight that a timer's rule makes it wait for, if any. */
  @Nullable Envelope awaitedBy(Timer timer) {
    TimerRule rule = timing.timerRules() ? simulator.world.timerRules.of(timer.name()) : null;
    return rule == null
        ? null
        : simulator.network.messages().stream()
            .filter(message -> rule.waitsFor(timer.owner.id(), timer.name(), message))
            .findFirst()
            .orElse(null);
  }

  /** The first thing that must happen before a time, or null if the world can wait until then. */
  @Nullable Due firstBefore(long time) {
    if (time <= earliest) {
      return null;
    }
    dues.removeIf(due -> !due.item.isPending());
    while (true) {
      Due first = dues.stream().min(Comparator.comparingLong(due -> due.deadline)).orElse(null);
      if (first == null || first.deadline >= time) {
        earliest = first == null ? NEVER : first.deadline;
        return null;
      } else if (!excuse(first)) {
        return first;
      }
    }
  }

  /** Lets something miss its deadline, if it cannot move or can be lost quietly. */
  private boolean excuse(Due due) {
    boolean stuck;
    if (due.item instanceof Envelope message) {
      if (mayLose(message) && !simulator.world.inFlightWasRead()) {
        abandoned.add(message);
        return dues.remove(due);
      }
      stuck = simulator.network.fate(message) == Network.Fate.WAITS;
    } else {
      Timer timer = (Timer) due.item;
      stuck = timer.owner.isPaused() || timer.owner.areTimersPaused() || awaitedBy(timer) != null;
    }
    if (stuck) {
      due.waiting = true;
      due.deadline = NEVER;
    }
    return stuck;
  }
}
