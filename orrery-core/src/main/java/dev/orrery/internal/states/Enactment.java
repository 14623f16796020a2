package dev.orrery.internal.states;

import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.values.Fingerprint;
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

/**
 * Takes moves as real steps, on a machine that runs the system from its start like any other
 * driver's.
 */
public final class Enactment {
  /** Chooses what the moves leave open when there is no clock. */
  public interface Pace {
    /** Takes each step as early as it can be, with every timer at its shortest. */
    Pace HURRIED = new Pace() {};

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
  private final Space space;
  private final Machine machine;
  private final Pace pace;

  /**
   * @param launch a fresh one
   */
  public Enactment(Space space, Launch launch, Pace pace) {
    this.space = space;
    this.launch = launch;
    this.machine = launch.machine;
    this.pace = pace;
  }

  /** Takes a whole trail, to its failure if the system behaves as it did in the search. */
  public void take(Trail trail) {
    boot(trail.start());
    List<Move> moves = trail.moves();
    for (int i = 0; i <= moves.size(); i++) {
      if (i == trail.loopsFrom()) {
        take(new Step.Watch(true), List.of());
      }
      if (i < moves.size()) {
        take(moves.get(i), moves.subList(i + 1, moves.size()));
      }
    }
    if (trail.loopsFrom() >= 0) {
      take(new Step.Judge(), List.of());
    } else if (trail.failure().property().equals(Failure.NO_DEADLOCK)) {
      take(new Step.Stuck(), List.of());
    }
    Checks.run(machine);
  }

  /**
   * Takes moves, and checks after each that the real nodes and messages are those that the search
   * expects.
   *
   * @param safe whether the search found that no property breaks on the way
   * @throws Refusal if they are not
   */
  public void compare(Start start, List<Move> moves, boolean safe) {
    machine.checksProperties = safe;
    boot(start);
    compare(start.state);
    for (Move move : moves) {
      take(move, null);
      compare(move.target);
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
      Local local = space.items.local(expected[slot.index]);
      Surroundings surroundings =
          new Surroundings(space.scope, machine, slot, local.surroundings.life.restarts());
      if (new Local(slot.index, slot.id(), slot.up ? slot.node() : null, surroundings, local.time)
              .fingerprint(Fingerprint::of)
          != local.print) {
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

  private void boot(Start start) {
    if (!launch.isScripted()) {
      List<Step.Crash> crashes =
          start.outcomes.stream()
              .flatMap(outcome -> Stream.ofNullable(outcome.luck.crash()))
              .toList();
      take(
          new Step.Boot(crashes, List.of()),
          start.outcomes.stream().flatMap(outcome -> outcome.luck.draws().stream()).toList());
    }
  }

  /**
   * @param later the moves still to come, or null if they are unknown
   */
  private void take(Move move, @Nullable List<Move> later) {
    Outcome outcome = move.outcome;
    Letter letter = move.letter;
    Envelope message = letter == null || machine.hasFailed() ? null : find(letter);
    if (message != null
        && letter != null
        && (move.kind == Move.Kind.DUPLICATION
            || (letter.lingers && isNeededAgain(letter, later)))) {
      take(new Step.Duplicate(message.id()), List.of());
    }
    if (outcome != null && outcome.luck.crash() != null) {
      take(outcome.luck.crash(), List.of());
    }
    List<Long> draws = outcome == null ? List.of() : outcome.luck.draws();
    if (message != null) {
      take(outcome == null ? new Step.Drop(message.id()) : new Step.Deliver(message.id()), draws);
    } else if (move.step != null) {
      take(move.step, draws);
    } else if (move.kind == Move.Kind.TICK && !machine.hasFailed()) {
      machine.setTime(space.items.local(move.target[0]).time);
      take(new Step.Wait(), draws);
    }
  }

  private boolean isNeededAgain(Letter letter, @Nullable List<Move> later) {
    if (matching(letter).size() > 1) {
      return false;
    }
    for (Move move : later == null ? List.<Move>of() : later) {
      if (letter.equals(move.letter)
          || (move.outcome != null && move.outcome.effects.sent().contains(letter))) {
        return letter.equals(move.letter);
      }
    }
    return later == null;
  }

  private Envelope find(Letter letter) {
    List<Envelope> matching = matching(letter);
    if (matching.isEmpty()) {
      throw differs(letter.from() + " had not sent " + Text.of(letter.payload()));
    }
    // A copy is younger than its original, which is all that the search knows of.
    return matching.stream()
        .filter(message -> message.sentAt == letter.sentAt && !letter.ordered)
        .findFirst()
        .orElse(matching.get(0));
  }

  private List<Envelope> matching(Letter letter) {
    Channel channel =
        machine.network.channel(machine.world.slot(letter.from()), machine.world.slot(letter.to()));
    long content = Fingerprint.of(letter.payload());
    return channel.messages().stream()
        .filter(message -> Fingerprint.of(message.payload()) == content)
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
        Math.max(Math.max(machine.now(), pace.nextTime()), timer == null ? 0 : timer.due));
    String obstacle = machine.rules.obstacle(step);
    if (obstacle != null) {
      throw differs("'" + StepText.phrase(step, "") + "' was not possible (" + obstacle + ")");
    }
    machine.chance.supply(source(draws));
    machine.rules.take(step);
    pace.took(step);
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
        return space.scope.isTimed() ? given.choice(bound) : pace.nextJitter();
      }
    };
  }
}
