package dev.orrery.internal.states;

import static java.util.Objects.requireNonNull;

import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.values.Copier;
import dev.orrery.internal.values.Fingerprint;
import dev.orrery.internal.values.Hasher;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Journal;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A worker's machine for running one step of one node, out of any run, to learn its outcomes. */
final class Bench {
  /** The first steps are all run twice, and after them one in so many. */
  private static final int FIRST_AUDITS = 200;

  private static final int AUDIT_INTERVAL = 16;

  /**
   * A step to learn about.
   *
   * @param peer the other end of a connection that closes or opens
   * @param rule the rule that allows it, if it is a fault, or -1
   */
  private record Trial(
      Local local,
      @Nullable Local peer,
      @Nullable Letter letter,
      Step.@Nullable OnNode step,
      int rule) {
    String describe() {
      return letter != null
          ? local.name + " receiving " + Text.of(letter.payload())
          : StepText.phrase(requireNonNull(step), "");
    }
  }

  final Machine machine;
  private final Scope scope;
  private final Capture capture;

  /** What the factories and the actions' code have captured, which no handler may change. */
  private final List<Object> closures = new ArrayList<>();

  private final long closuresPrint;
  private long runs;
  private long crashPoints;

  Bench(Space space) {
    this.scope = space.scope;
    this.capture = space.capture;
    this.machine = space.newMachine();
    machine.world.hide();
    machine.world.actions.forEach(action -> closures.add(action.body));
    machine.world.slots.forEach(slot -> closures.add(slot.factory));
    this.closuresPrint = Fingerprint.roughly(closures);
  }

  Option[] options(Local local) {
    load(local, false);
    return Options.of(scope, machine.world, local);
  }

  Outcome[] outcomes(Local local, Letter letter) {
    return outcomes(new Trial(local, null, letter, null, -1));
  }

  Outcome[] outcomes(Local local, @Nullable Local peer, Step.OnNode step, int rule) {
    return outcomes(new Trial(local, peer, null, step, rule));
  }

  private Outcome[] outcomes(Trial trial) {
    Map<Long, Outcome> distinct = new LinkedHashMap<>();
    crashPoints = 0;
    tryEveryDraw(trial, null, -1, distinct);
    long points = trial.peer == null ? crashPoints : 0;
    for (int rule :
        scope.rules(
            trial.local.index, Fault.Kind.RESTART, Fault.Kind.CRASH, Fault.Kind.POWER_LOSS)) {
      Fault.Terms fault = machine.world.faults.get(rule);
      // Between one effect and the next, only the evidence can change.
      int stride = scope.evidence.isEmpty() ? 2 : 1;
      for (long point = stride - 1L; point < points && fault.after() == null; point += stride) {
        tryEveryDraw(
            trial,
            new Step.Crash(trial.local.name.name(), fault.kind() == Fault.Kind.POWER_LOSS, point),
            rule,
            distinct);
      }
    }
    return distinct.values().toArray(Outcome[]::new);
  }

  private void tryEveryDraw(
      Trial trial, Step.@Nullable Crash crash, int rule, Map<Long, Outcome> distinct) {
    Odometer draws = new Odometer(scope.tick);
    Slot slot = machine.world.slots.get(trial.local.index);
    do {
      Outcome outcome = run(trial, crash, rule, draws);
      if (crash == null || (!slot.up && slot.exitStatus.isEmpty())) {
        distinct.putIfAbsent(outcome.print(), outcome);
      }
      if (runs++ < FIRST_AUDITS || runs % AUDIT_INTERVAL == 0 || trial.step instanceof Step.Start) {
        Node<?> first = slot.up ? slot.node : null;
        boolean repeats = run(trial, crash, rule, draws).print() == outcome.print();
        audit(trial, first, repeats);
      }
    } while (draws.advance());
  }

  /**
   * Two runs of a step start from two copies, so whatever both ends can reach came from outside.
   */
  private void audit(Trial trial, @Nullable Node<?> first, boolean repeats) {
    Slot slot = machine.world.slots.get(trial.local.index);
    if (first != null && slot.up) {
      Set<Object> owned = Capture.nothingOwned();
      Fingerprint.claim(first, owned);
      Capture.claim(
          slot.name(),
          slot.node(),
          owned,
          "whatever else can reach it, through a static field or its factory");
    }
    if (Fingerprint.roughly(closures) != closuresPrint) {
      throw new Refusal(
          "a handler or a node's factory changes a variable of the system's definition. All state"
              + " must be in the fields of nodes, or in a history variable from world.remember");
    } else if (!repeats) {
      throw new Refusal(
          Determinism.error("from one state, " + trial.describe() + " turned out in two ways")
              .reason());
    } else if (trial.local.fingerprint(Fingerprint::of) != trial.local.print) {
      throw new Refusal(
          "a property, a condition or a timer rule changes the state of "
              + slot.name()
              + "; they may only read");
    }
  }

  private Outcome run(Trial trial, Step.@Nullable Crash crash, int crashRule, Odometer draws) {
    List<Local> before =
        trial.peer == null ? List.of(trial.local) : List.of(trial.local, trial.peer);
    before.forEach(local -> load(local, true));
    Slot slot = machine.world.slots.get(trial.local.index);
    if (crash != null) {
      machine.rules.take(crash);
    }
    List<Lane> emptied = emptiedBy(trial.step, slot);
    long pointsBefore = slot.crashPoints;
    draws.rewind();
    take(trial, slot, draws);
    crashPoints = Math.max(crashPoints, slot.crashPoints - pointsBefore);
    Failure failure = machine.failure();
    if (failure != null && !failure.isViolation()) {
      throw new Refusal(failure.reason());
    }
    List<Local> after =
        before.stream()
            .map(local -> captured(local, crash != null ? crashRule : trial.rule))
            .toList();
    Journal journal = machine.journal;
    Outcome.Effects effects =
        new Outcome.Effects(
            after,
            sent(slot),
            emptied,
            Past.marksOf(journal, scope),
            Past.eventsOf(journal, scope),
            failure);
    Outcome.Luck luck = new Outcome.Luck(List.copyOf(draws.drawn), crash, faults(slot, crashRule));
    return new Outcome(trial.local, effects, luck, Map.copyOf(machine.properties.reached));
  }

  private void take(Trial trial, Slot slot, Odometer draws) {
    machine.clearFailure();
    machine.journal.marks.clear();
    machine.journal.events.clear();
    machine.properties.reached.clear();
    machine.faultCounts.clear();
    machine.chance.supply(draws);
    Letter letter = trial.letter;
    if (letter == null) {
      machine.rules.take(requireNonNull(trial.step));
    } else {
      Slot from = machine.world.slots.get(letter.lane.from());
      machine.deliver(
          requireNonNull(
              machine.network.send(
                  from, slot, Copier.copy(letter.payload(), slot.context()), letter.ordered)));
    }
  }

  private void load(Local local, boolean toChange) {
    Slot slot = machine.world.slots.get(local.index);
    machine.setTime(local.time);
    local.surroundings.load(machine, slot, toChange);
    slot.node =
        local.node == null || !toChange ? local.node : Copier.copy(local.node, slot.context());
    slot.disarm();
  }

  private Local captured(Local before, int rule) {
    Slot slot = machine.world.slots.get(before.index);
    Fault.Kind kind = rule < 0 ? null : machine.world.faults.get(rule).kind();
    boolean restarts =
        kind == null ? before.surroundings.life.restarts() : kind != Fault.Kind.CRASH;
    return capture.local(machine, slot, restarts && slot.exitStatus.isEmpty());
  }

  private List<Letter> sent(Slot slot) {
    List<Letter> sent = new ArrayList<>();
    Set<Object> owned = Capture.nothingOwned();
    for (Envelope message : machine.network.messages()) {
      machine.network.remove(message);
      sent.add(capture.letter(message));
      if (!message.shape.isImmutable()) {
        checkUnshared(slot, message, owned);
      }
    }
    return List.copyOf(sent);
  }

  private static void checkUnshared(Slot slot, Envelope message, Set<Object> owned) {
    if (Hasher.hash(message.payload(), message.shape) != message.hash) {
      throw new Refusal(
          slot.name() + " changes a " + message.shape.name() + " after sending it. Send a copy");
    }
    Fingerprint.claim(message.payload(), owned);
    if (slot.up && !owned.isEmpty()) {
      Capture.claim(
          slot.name(),
          slot.node(),
          owned,
          message.to() + ", through a " + message.shape.name() + " that it sends");
    }
    owned.clear();
  }

  private List<Integer> faults(Slot slot, int crashRule) {
    List<Integer> faults = new ArrayList<>(crashRule < 0 ? List.of() : List.of(crashRule));
    long misbehaved = machine.faultCounts.getOrDefault("buggify", 0L);
    for (int i = 0; i < misbehaved; i++) {
      faults.add(buggifyRule(slot));
    }
    return List.copyOf(faults);
  }

  private int buggifyRule(Slot slot) {
    List<Fault.Terms> faults = machine.world.faults;
    return IntStream.range(0, faults.size())
        .filter(
            rule ->
                faults.get(rule).kind() == Fault.Kind.BUGGIFY
                    && Declarations.covers(faults.get(rule), slot))
        .findFirst()
        .orElseThrow();
  }

  /**
   * The links whose messages a step throws away. They are not on the bench, so it cannot see them
   * go.
   */
  private List<Lane> emptiedBy(Step.@Nullable OnNode step, Slot slot) {
    if (step instanceof Step.Disconnect close) {
      int peer = machine.world.slot(close.peer()).index;
      return List.of(scope.lane(slot.index, peer), scope.lane(peer, slot.index));
    } else if (step instanceof Step.Start && slot.everStarted) {
      return machine.rules.lives.connections(slot).stream()
          .map(peer -> scope.lane(peer.index, slot.index))
          .toList();
    }
    return List.of();
  }
}
