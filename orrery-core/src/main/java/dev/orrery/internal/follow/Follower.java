package dev.orrery.internal.follow;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Chance;
import dev.orrery.internal.world.Channel;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Listener;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Network;
import dev.orrery.internal.world.Scheduled;
import dev.orrery.internal.world.Steps;
import dev.orrery.internal.world.Timer;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes given steps: exactly, or as nearly as the world now allows. */
public final class Follower {
  /** What to do about a step that is possible only in a changed form. */
  public enum Manner {
    /** Take the message that has the same number, else the likest. Skip a timer that is not due. */
    FAITHFUL,
    /** The same, whatever the message's type is now called. */
    TYPE_BLIND,
    /** Take only a message from the same step or with the same content. Wait for a timer. */
    CHOOSY,
    /** Take the likest message of the same type. Wait for a timer. */
    EAGER
  }

  /** Sees each step that is about to be taken, and can call the whole run off. */
  public interface Referee {
    boolean allows(Step step);
  }

  private final Machine machine;
  private final Timing timing;
  private final Deadlines deadlines;
  private final LoopAudit loops;

  /** The label of the wanted step that each step of this run was, by its number here. */
  private final Map<Long, Long> labels = new HashMap<>();

  private Referee referee = step -> true;
  private boolean calledOff;
  private long forced;

  public Follower(Machine machine, Timing timing) {
    this.machine = machine;
    this.timing = timing;
    this.loops = new LoopAudit(machine);
    this.deadlines = new Deadlines(machine, timing);
  }

  public void refereedBy(Referee newReferee) {
    referee = newReferee;
  }

  public boolean wasCalledOff() {
    return calledOff;
  }

  /** How many steps were taken unasked, because they could not be put off. */
  public long forced() {
    return forced;
  }

  /** Takes exactly this step at exactly its time, or says why that is not possible. */
  public @Nullable String takeExactly(Wanted wanted) {
    if (wanted.nanos() < machine.now()) {
      return "it lies in the past";
    }
    Deadlines.Due overdue = deadlines.firstBefore(wanted.nanos());
    if (overdue != null) {
      return describe(overdue.item) + " comes first, by " + Text.moment(overdue.deadline);
    }
    machine.setTime(wanted.nanos());
    String obstacle = obstacle(wanted.step());
    if (obstacle == null) {
      take(wanted, wanted.step());
    }
    return obstacle;
  }

  /** Takes this step or its like, after whatever cannot wait. Says why if it skips the step. */
  public @Nullable String offer(Wanted wanted, Manner manner) {
    String missing =
        Steps.nodesOf(wanted.step()).stream()
            .filter(name -> machine.world.find(name) == null)
            .findFirst()
            .orElse(null);
    while (missing == null && !machine.hasFailed() && !calledOff) {
      Step step = wanted.step();
      long time = Math.max(machine.now(), wanted.nanos());
      Envelope message = null;
      if (step instanceof Step.OnMessage on) {
        message = likest(on.message(), wanted, manner);
        if (message == null) {
          return "no such message is in flight";
        }
        step = retarget(on, message);
        time = step instanceof Step.Deliver ? Math.max(time, earliestArrival(message)) : time;
      } else if (step instanceof Step.Fire fire && !keepsNumbers(manner)) {
        Timer timer = machine.world.slot(fire.node()).timers.get(fire.timer());
        if (timer == null) {
          return "no such timer is set";
        }
        time = Math.max(time, timer.due);
      }
      if (!catchUp(time) && !clearWay(step, message, time)) {
        return takeIfPossible(wanted, step, message, time);
      }
    }
    return missing == null ? "the run has ended" : "there is no node " + missing;
  }

  /** Gives a step of its own to each quiet loss, so that another driver can take over. */
  public void handOver() {
    for (Envelope message : deadlines.abandoned()) {
      if (!machine.hasFailed()) {
        machine.drop(message);
      }
    }
    machine.listener = Listener.DEAF;
  }

  private @Nullable String takeIfPossible(
      Wanted wanted, Step step, @Nullable Envelope message, long time) {
    if (message != null
        && step instanceof Step.Drop
        && timing.timed()
        && !deadlines.mayLose(message)) {
      return "nothing could lose that message now";
    }
    long before = machine.now();
    machine.setTime(time);
    String obstacle = obstacle(step);
    if (obstacle == null) {
      take(wanted, step);
    } else {
      machine.setTime(before);
    }
    return obstacle;
  }

  private @Nullable String obstacle(Step step) {
    String obstacle = machine.rules.obstacle(step);
    if (obstacle != null) {
      return obstacle;
    } else if (step instanceof Step.Fire fire) {
      Timer timer = requireNonNull(machine.world.slot(fire.node()).timers.get(fire.timer()));
      Envelope awaited = deadlines.awaitedBy(timer);
      return awaited == null ? null : "by its rule the timer waits for " + awaited;
    } else if (step instanceof Step.Deliver deliver) {
      Envelope message = requireNonNull(machine.rules.find(deliver.message()));
      return deadlines.isAbandoned(message)
          ? "the message would be later than its link allows"
          : null;
    }
    return loops.obstacle(step);
  }

  private void take(Wanted wanted, Step step) {
    labels.put(step instanceof Step.Boot ? 0 : machine.steps() + 1, wanted.label());
    machine.chance.supply(Chance.Source.of(wanted.draws()));
    take(step);
  }

  private void take(Step step) {
    calledOff |= !referee.allows(step);
    if (!calledOff) {
      deadlines.before(step);
      loops.before(step);
      Envelope message =
          step instanceof Step.Deliver deliver ? machine.rules.find(deliver.message()) : null;
      machine.rules.take(step);
      if (message != null && message.ordered) {
        // The message behind it may have passed its deadline while it waited.
        deadlines.released();
      }
    }
  }

  /** Takes one step that cannot wait until a time, and says whether there was one. */
  private boolean catchUp(long time) {
    Deadlines.Due due = deadlines.firstBefore(time);
    if (due == null) {
      return false;
    }
    machine.setTime(Math.max(machine.now(), due.deadline));
    if (due.item instanceof Envelope message) {
      force(message);
    } else if (due.item instanceof Timer timer) {
      forced++;
      take(new Step.Fire(timer.owner.name(), timer.name()));
    }
    return true;
  }

  /** Moves the first message on an ordered link that stands ahead of the one wanted, if any. */
  private boolean clearWay(Step step, @Nullable Envelope message, long time) {
    Envelope first = message == null || !(step instanceof Step.Deliver) ? null : message.ahead();
    while (first != null && first.ahead() != null) {
      first = first.ahead();
    }
    if (first == null || machine.network.fate(first) != Network.Fate.DELIVERED) {
      return false;
    }
    machine.setTime(time);
    force(first);
    return true;
  }

  private void force(Envelope message) {
    forced++;
    take(deadlines.mayLose(message) ? new Step.Drop(message.id()) : new Step.Deliver(message.id()));
  }

  private long earliestArrival(Envelope message) {
    boolean paced = timing.timed() && !timing.timerRules() && !(message.isCopy && message.ordered);
    return paced ? message.sentAt + message.channel.wire.min() : 0;
  }

  private @Nullable Envelope likest(MessageId id, Wanted wanted, Manner manner) {
    Channel channel =
        machine.network.channel(machine.world.slot(id.from()), machine.world.slot(id.to()));
    long content = wanted.content().isEmpty() ? 0 : Long.parseUnsignedLong(wanted.content(), 16);
    Envelope best = null;
    int bestScore = manner == Manner.CHOOSY ? 0 : -1;
    for (Envelope message : channel.messages()) {
      if ((manner == Manner.TYPE_BLIND || message.shape.name().equals(id.type()))
          && !deadlines.isAbandoned(message)) {
        boolean sameOrigin =
            labels.getOrDefault(message.sentInStep, message.sentInStep) == wanted.origin();
        boolean sameNumber = keepsNumbers(manner) && message.number() == id.number();
        int score = (sameOrigin ? 4 : 0) + (message.hash == content ? 2 : 0) + (sameNumber ? 1 : 0);
        if (score > bestScore) {
          best = message;
          bestScore = score;
        }
      }
    }
    return best;
  }

  private static boolean keepsNumbers(Manner manner) {
    return manner == Manner.FAITHFUL || manner == Manner.TYPE_BLIND;
  }

  private static Step retarget(Step.OnMessage step, Envelope message) {
    if (step instanceof Step.Deliver) {
      return new Step.Deliver(message.id());
    }
    return step instanceof Step.Drop
        ? new Step.Drop(message.id())
        : new Step.Duplicate(message.id());
  }

  private static String describe(Scheduled item) {
    return item instanceof Timer timer
        ? "the timer " + timer.name() + " of " + timer.owner.name()
        : "the message " + item;
  }
}
