package dev.orrery.internal.states;

import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.values.StateFingerprint;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Chance;
import dev.orrery.internal.world.Channel;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Timer;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replays a path of transitions as real steps, on an ordinary machine that runs from the start. */
public final class PathReplayer {
  /**
   * Chooses the times of steps and the lengths of timers, which a search with no clock leaves open.
   */
  public interface StepTiming {
    /** Takes each step as early as it can be, with every timer at its shortest. */
    StepTiming EARLIEST = new StepTiming() {};

    /** The earliest time for the next step. */
    default long nextTime() {
      return 0;
    }

    /** The random part of the next timer's delay. */
    default long nextJitter() {
      return 0;
    }

    /** Told when a step has been taken. */
    default void took(Step step) {}
  }

  public final Launch launch;
  private final StateSpace space;
  private final Machine machine;
  private final StepTiming timing;

  /**
   * @param launch a fresh one
   */
  public PathReplayer(StateSpace space, Launch launch, StepTiming timing) {
    this.space = space;
    this.launch = launch;
    this.machine = launch.machine;
    this.timing = timing;
  }

  /** Takes a whole path, to its failure if the system behaves as it did in the search. */
  public void take(CounterexamplePath path) {
    boot(path.start());
    List<StateTransition> transitions = path.transitions();
    for (int i = 0; i <= transitions.size(); i++) {
      if (i == path.loopsFrom()) {
        take(new Step.Watch(true), List.of());
      }
      if (i < transitions.size()) {
        take(transitions.get(i), transitions.subList(i + 1, transitions.size()));
      }
    }
    if (path.loopsFrom() >= 0) {
      take(new Step.Judge(), List.of());
    } else if (path.failure().property().equals(Failure.NO_DEADLOCK)) {
      take(new Step.Stuck(), List.of());
    }
    Checks.run(machine);
  }

  /**
   * Takes transitions, and checks after each that the real nodes and messages are those that the
   * search expects.
   *
   * @param safe whether the search found that no property breaks on the way
   * @throws Refusal if they are not
   */
  public void compare(InitialState start, List<StateTransition> transitions, boolean safe) {
    machine.checksProperties = safe;
    boot(start);
    compare(start.state);
    for (StateTransition transition : transitions) {
      take(transition, null);
      compare(transition.target);
    }
  }

  private void compare(int[] expected) {
    Failure failure = machine.failure();
    if (failure != null) {
      throw failure.isViolation()
          ? differs("'" + failure.property() + "' broke")
          : new Refusal(failure.reason());
    }
    for (Slot slot : machine.world.slots) {
      LocalState local = space.components.local(expected[slot.index]);
      NodeEnvironment environment =
          new NodeEnvironment(space.config, machine, slot, local.environment.status.restarts());
      if (new LocalState(
                  slot.index, slot.id(), slot.up ? slot.node() : null, environment, local.time)
              .fingerprint(StateFingerprint::of)
          != local.fingerprint) {
        throw differs(slot.name() + " reached another state, " + Recorder.viewOf(slot) + ",");
      }
    }
  }

  private Refusal differs(String what) {
    return new Refusal(
        Determinism.error(
                    what
                        + " when "
                        + Text.count(machine.steps(), "step")
                        + " of the search were taken again in one run")
                .reason()
            + "\n"
            + "- a field marked @Untracked that affects behaviour, or a constant that is compared"
            + " with ==");
  }

  private void boot(InitialState start) {
    if (!launch.isScripted()) {
      List<Step.Crash> crashes =
          start.outcomes.stream()
              .flatMap(outcome -> Stream.ofNullable(outcome.nondeterminism.crash()))
              .toList();
      take(
          new Step.Boot(crashes, List.of()),
          start.outcomes.stream()
              .flatMap(outcome -> outcome.nondeterminism.draws().stream())
              .toList());
    }
  }

  /**
   * @param later the transitions still to come, or null if they are unknown
   */
  private void take(StateTransition transition, @Nullable List<StateTransition> later) {
    StepOutcome outcome = transition.outcome;
    InternedMessage message = transition.message;
    Envelope envelope = message == null || machine.hasFailed() ? null : find(message);
    if (envelope != null
        && message != null
        && (transition.kind == StateTransition.Kind.DUPLICATION
            || (message.persistent && isNeededAgain(message, later)))) {
      take(new Step.Duplicate(envelope.id()), List.of());
    }
    if (outcome != null && outcome.nondeterminism.crash() != null) {
      take(outcome.nondeterminism.crash(), List.of());
    }
    List<Long> draws = outcome == null ? List.of() : outcome.nondeterminism.draws();
    if (envelope != null) {
      take(outcome == null ? new Step.Drop(envelope.id()) : new Step.Deliver(envelope.id()), draws);
    } else if (transition.step != null) {
      take(transition.step, draws);
    } else if (transition.kind == StateTransition.Kind.TICK && !machine.hasFailed()) {
      machine.setTime(space.components.local(transition.target[0]).time);
      take(new Step.Wait(), draws);
    }
  }

  private boolean isNeededAgain(InternedMessage message, @Nullable List<StateTransition> later) {
    if (matching(message).size() > 1) {
      return false;
    }
    for (StateTransition transition : later == null ? List.<StateTransition>of() : later) {
      if (message.equals(transition.message)
          || (transition.outcome != null && transition.outcome.effects.sent().contains(message))) {
        return message.equals(transition.message);
      }
    }
    return later == null;
  }

  private Envelope find(InternedMessage message) {
    List<Envelope> matching = matching(message);
    if (matching.isEmpty()) {
      throw differs(message.from() + " had not sent " + Text.of(message.payload()));
    }
    // A copy is younger than its original, which is all that the search knows of.
    return matching.stream()
        .filter(envelope -> envelope.sentAt == message.sentAt && !message.ordered)
        .findFirst()
        .orElse(matching.get(0));
  }

  private List<Envelope> matching(InternedMessage message) {
    Channel channel =
        machine.network.channel(
            machine.world.slot(message.from()), machine.world.slot(message.to()));
    long content = StateFingerprint.of(message.payload());
    return channel.messages().stream()
        .filter(envelope -> StateFingerprint.of(envelope.payload()) == content)
        .toList();
  }

  private void take(Step step, List<Long> draws) {
    if (machine.hasFailed()) {
      return;
    }
    Timer timer =
        step instanceof Step.Fire fire
            ? machine.world.slot(fire.node()).timers.get(fire.timer())
            : null;
    machine.setTime(
        Math.max(Math.max(machine.now(), timing.nextTime()), timer == null ? 0 : timer.due));
    String obstacle = machine.rules.obstacle(step);
    if (obstacle != null) {
      throw differs("'" + StepText.phrase(step, "") + "' was not possible (" + obstacle + ")");
    }
    machine.chance.supply(source(draws));
    machine.rules.take(step);
    timing.took(step);
  }

  private Chance.Source source(List<Long> draws) {
    Chance.Source given = Chance.Source.of(draws);
    return new Chance.Source() {
      @Override
      public long choice(long bound) {
        return given.choice(bound);
      }

      @Override
      public long jitter(long bound) {
        return space.config.isTimed() ? given.choice(bound) : timing.nextJitter();
      }
    };
  }
}
