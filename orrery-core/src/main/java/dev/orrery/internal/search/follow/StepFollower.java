package dev.orrery.internal.search.follow;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.engine.Channel;
import dev.orrery.internal.engine.DecisionSource;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.EventScheduler;
import dev.orrery.internal.engine.Network;
import dev.orrery.internal.engine.ScheduledEvent;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.Timer;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes given steps: exactly, or as nearly as the world now allows. */
public final class StepFollower {
  /** What to do about a step that is possible only in a changed form. */
  public enum Matching {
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
  public interface StepFilter {
    boolean allows(Step step);
  }

  private final Simulator simulator;
  private final Timing timing;
  private final Deadlines deadlines;
  private final LoopAudit loops;

  /** The label of the wanted step that each step of this run was, by its number here. */
  private final Map<Long, Long> labels = new HashMap<>();

  private StepFilter referee = step -> true;
  private boolean calledOff;
  private long forced;

  public StepFollower(Simulator simulator, Timing timing) {
    this.simulator = simulator;
    this.timing = timing;
    this.loops = new LoopAudit(simulator);
    this.deadlines = new Deadlines(simulator, timing);
  }

  public void refereedBy(StepFilter newReferee) {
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
  public @Nullable String takeExactly(RecordedStep recorded) {
    if (recorded.nanos() < simulator.now()) {
      return "it lies in the past";
    }
    Deadlines.Due overdue = deadlines.firstBefore(recorded.nanos());
    if (overdue != null) {
      return describe(overdue.item) + " comes first, by " + Text.moment(overdue.deadline);
    }
    simulator.setTime(recorded.nanos());
    String obstacle = obstacle(recorded.step());
    if (obstacle == null) {
      take(recorded, recorded.step());
    }
    return obstacle;
  }

  /** Takes this step or its like, after whatever cannot wait. Says why if it skips the step. */
  public @Nullable String offer(RecordedStep recorded, Matching matching) {
    String missing =
        Steps.nodesOf(recorded.step()).stream()
            .filter(name -> simulator.world.find(name) == null)
            .findFirst()
            .orElse(null);
    while (missing == null && !simulator.hasFailed() && !calledOff) {
      Step step = recorded.step();
      long time = Math.max(simulator.now(), recorded.nanos());
      Envelope message = null;
      if (step instanceof Step.OnMessage on) {
        message = likest(on.message(), recorded, matching);
        if (message == null) {
          return "no such message is in flight";
        }
        step = retarget(on, message);
        time = step instanceof Step.Deliver ? Math.max(time, earliestArrival(message)) : time;
      } else if (step instanceof Step.Fire fire && !keepsNumbers(matching)) {
        Timer timer = simulator.world.node(fire.node()).timers().get(fire.timer());
        if (timer == null) {
          return "no such timer is set";
        }
        time = Math.max(time, timer.due);
      }
      if (!catchUp(time) && !clearWay(step, message, time)) {
        return takeIfPossible(recorded, step, message, time);
      }
    }
    return missing == null ? "the run has ended" : "there is no node " + missing;
  }

  /** Gives a step of its own to each quiet loss, so that another driver can take over. */
  public void handOver() {
    for (Envelope message : deadlines.abandoned()) {
      if (!simulator.hasFailed()) {
        simulator.drop(message);
      }
    }
    simulator.setScheduler(EventScheduler.NONE);
  }

  private @Nullable String takeIfPossible(
      RecordedStep recorded, Step step, @Nullable Envelope message, long time) {
    if (message != null
        && step instanceof Step.Drop
        && timing.timed()
        && !deadlines.mayLose(message)) {
      return "nothing could lose that message now";
    }
    long before = simulator.now();
    simulator.setTime(time);
    String obstacle = obstacle(step);
    if (obstacle == null) {
      take(recorded, step);
    } else {
      simulator.setTime(before);
    }
    return obstacle;
  }

  private @Nullable String obstacle(Step step) {
    String obstacle = simulator.transitions.obstacle(step);
    if (obstacle != null) {
      return obstacle;
    } else if (step instanceof Step.Fire fire) {
      Timer timer = requireNonNull(simulator.world.node(fire.node()).timers().get(fire.timer()));
      Envelope awaited = deadlines.awaitedBy(timer);
      return awaited == null ? null : "by its rule the timer waits for " + awaited;
    } else if (step instanceof Step.Deliver deliver) {
      Envelope message = requireNonNull(simulator.transitions.find(deliver.message()));
      return deadlines.isAbandoned(message)
          ? "the message would be later than its link allows"
          : null;
    }
    return loops.obstacle(step);
  }

  private void take(RecordedStep recorded, Step step) {
    labels.put(step instanceof Step.Boot ? 0 : simulator.steps() + 1, recorded.label());
    simulator.decisions.supply(DecisionSource.StepDraws.of(recorded.draws()));
    take(step);
  }

  private void take(Step step) {
    calledOff |= !referee.allows(step);
    if (!calledOff) {
      deadlines.before(step);
      loops.before(step);
      Envelope message =
          step instanceof Step.Deliver deliver
              ? simulator.transitions.find(deliver.message())
              : null;
      simulator.transitions.take(step);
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
    simulator.setTime(Math.max(simulator.now(), due.deadline));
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
    if (first == null || simulator.network.fate(first) != Network.Fate.DELIVERED) {
      return false;
    }
    simulator.setTime(time);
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

  private @Nullable Envelope likest(MessageId id, RecordedStep recorded, Matching matching) {
    Channel channel =
        simulator.network.channel(simulator.world.node(id.from()), simulator.world.node(id.to()));
    long content =
        recorded.content().isEmpty() ? 0 : Long.parseUnsignedLong(recorded.content(), 16);
    Envelope best = null;
    int bestScore = matching == Matching.CHOOSY ? 0 : -1;
    for (Envelope message : channel.messages()) {
      if ((matching == Matching.TYPE_BLIND || message.shape.name().equals(id.type()))
          && !deadlines.isAbandoned(message)) {
        boolean sameOrigin =
            labels.getOrDefault(message.sentInStep, message.sentInStep) == recorded.origin();
        boolean sameNumber = keepsNumbers(matching) && message.number() == id.number();
        int score = (sameOrigin ? 4 : 0) + (message.hash == content ? 2 : 0) + (sameNumber ? 1 : 0);
        if (score > bestScore) {
          best = message;
          bestScore = score;
        }
      }
    }
    return best;
  }

  private static boolean keepsNumbers(Matching matching) {
    return matching == Matching.FAITHFUL || matching == Matching.TYPE_BLIND;
  }

  private static Step retarget(Step.OnMessage step, Envelope message) {
    if (step instanceof Step.Deliver) {
      return new Step.Deliver(message.id());
    }
    return step instanceof Step.Drop
        ? new Step.Drop(message.id())
        : new Step.Duplicate(message.id());
  }

  private static String describe(ScheduledEvent item) {
    return item instanceof Timer timer
        ? "the timer " + timer.name() + " of " + timer.owner.name()
        : "the message " + item;
  }
}
