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
  record Trial(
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

    /** The nodes whose handlers it can run. */
    List<Local> participants() {
      return peer == null ? List.of(local) : List.of(local, peer);
    }
  }

  /** A crash that is armed to strike inside a handler, and the rule that allows it. */
  private record ArmedCrash(Step.Crash step, Outcome.Injected fault) {}

  final Machine machine;
  private final Scope scope;
  private final Capture capture;
  private final Coverage coverage;
  private final SharedArrays sharedArrays;
  private final OutsideStateGuard guard;
  private final @Nullable SymmetryCheck symmetryCheck;

  /** For each node, the most crash points that it has passed in a run of the current trial. */
  private final long[] crashPoints;

  private long runs;

  Bench(Space space, Machine machine, OutsideStateGuard guard) {
    this.scope = space.scope;
    this.capture = space.capture;
    this.coverage = space.coverage;
    this.sharedArrays = space.sharedArrays;
    this.symmetryCheck = space.symmetryCheck;
    this.guard = guard;
    this.machine = machine;
    this.crashPoints = new long[scope.nodes];
    machine.world.hide();
  }

  Option[] options(Local local) {
    Option[] options = listOptions(local);
    if (symmetryCheck != null) {
      symmetryCheck.checkOptions(local, options, this::listOptions);
    }
    return options;
  }

  private Option[] listOptions(Local local) {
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
    Outcome[] outcomes = tryEveryWay(trial);
    if (symmetryCheck != null) {
      symmetryCheck.checkStep(trial, outcomes, this::tryEveryWay);
    }
    return outcomes;
  }

  private Outcome[] tryEveryWay(Trial trial) {
    Map<Long, Outcome> distinct = new LinkedHashMap<>();
    trial.participants().forEach(local -> crashPoints[local.index] = 0);
    tryEveryDraw(trial, null, distinct);
    for (Local victim : trial.participants()) {
      tryEveryCrash(trial, victim, distinct);
    }
    return distinct.values().toArray(Outcome[]::new);
  }

  private void tryEveryCrash(Trial trial, Local victim, Map<Long, Outcome> distinct) {
    long points = crashPoints[victim.index];
    // Between one effect and the next, only the evidence can change.
    int stride = scope.evidence.isEmpty() ? 2 : 1;
    for (int rule :
        scope.rules(victim.index, Fault.Kind.RESTART, Fault.Kind.CRASH, Fault.Kind.POWER_LOSS)) {
      Fault.Terms fault = machine.world.faults.get(rule);
      for (long point = stride - 1L; point < points && fault.after() == null; point += stride) {
        Step.Crash crash =
            new Step.Crash(victim.name.name(), fault.kind() == Fault.Kind.POWER_LOSS, point);
        tryEveryDraw(
            trial, new ArmedCrash(crash, new Outcome.Injected(rule, victim.index)), distinct);
      }
    }
  }

  private void tryEveryDraw(Trial trial, @Nullable ArmedCrash crash, Map<Long, Outcome> distinct) {
    Odometer draws = new Odometer(scope.tick);
    Slot slot = machine.world.slots.get(trial.local.index);
    Slot victim = crash == null ? slot : machine.world.slots.get(crash.fault.node());
    do {
      Outcome outcome = run(trial, crash, draws);
      if (crash == null || (!victim.up && victim.exitStatus.isEmpty())) {
        distinct.putIfAbsent(outcome.print(), outcome);
      }
      if (runs++ < FIRST_AUDITS || runs % AUDIT_INTERVAL == 0 || trial.step instanceof Step.Start) {
        Node<?> first = slot.up ? slot.node : null;
        boolean repeats = run(trial, crash, draws).print() == outcome.print();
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
      if (trial.step instanceof Step.Start) {
        sharedArrays.addCommon(first, slot.node());
      }
    }
    if (!repeats) {
      guard.verify();
      throw new Refusal(
          Determinism.error("from one state, " + trial.describe() + " turned out in two ways")
              .reason());
    }
    Items.verifyUnchanged(trial.local);
  }

  private Outcome run(Trial trial, @Nullable ArmedCrash crash, Odometer draws) {
    List<Local> before = trial.participants();
    before.forEach(local -> load(local, true));
    Slot slot = machine.world.slots.get(trial.local.index);
    if (crash != null) {
      machine.rules.take(crash.step);
    }
    List<Lane> emptied = emptiedBy(trial.step, slot);
    boolean ioErrorWaits = !slot.storage.canSuffer(Step.DiskFault.Trouble.IO_ERROR);
    boolean syncFailureWaits = !slot.storage.canSuffer(Step.DiskFault.Trouble.SYNC_FAILURE);
    draws.rewind();
    take(trial, slot, draws);
    guard.afterHandler();
    sharedArrays.verify();
    Failure failure = machine.failure();
    if (failure != null && !failure.isViolation()) {
      throw new Refusal(failure.reason());
    }
    coverDisk(slot, ioErrorWaits, syncFailureWaits);
    List<Local> after = new ArrayList<>();
    for (Local local : before) {
      long passed = machine.world.slots.get(local.index).crashPoints;
      crashPoints[local.index] = Math.max(crashPoints[local.index], passed);
      boolean struck = crash != null && crash.fault.node() == local.index;
      after.add(captured(local, crash != null && struck ? crash.fault.rule() : trial.rule));
    }
    Journal journal = machine.journal;
    Outcome.Effects effects =
        new Outcome.Effects(
            List.copyOf(after),
            sent(),
            emptied,
            Past.marksOf(journal, scope),
            Past.eventsOf(journal, scope),
            failure);
    Outcome.Luck luck =
        new Outcome.Luck(
            List.copyOf(draws.drawn), crash == null ? null : crash.step, faults(before, crash));
    return new Outcome(trial.local, effects, luck, Map.copyOf(machine.properties.reached));
  }

  /** A fault of the disk only waits, until a handler makes the call that it fails. */
  private void coverDisk(Slot slot, boolean ioErrorWaited, boolean syncFailureWaited) {
    if (ioErrorWaited && slot.up && slot.storage.canSuffer(Step.DiskFault.Trouble.IO_ERROR)) {
      coverage.faults.hadEffect(Fault.Kind.DISK_ERROR, slot.index);
    }
    if (syncFailureWaited
        && slot.up
        && slot.storage.canSuffer(Step.DiskFault.Trouble.SYNC_FAILURE)) {
      coverage.faults.hadEffect(Fault.Kind.SYNC_FAILURE, slot.index);
    }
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
                  from,
                  slot,
                  Copier.copy(letter.payload(), slot.context(), Set.of()),
                  letter.ordered)));
    }
  }

  private void load(Local local, boolean toChange) {
    Slot slot = machine.world.slots.get(local.index);
    machine.setTime(local.time);
    local.surroundings.load(machine, slot, toChange);
    slot.node =
        local.node == null || !toChange
            ? local.node
            : Copier.copy(local.node, slot.context(), sharedArrays.arrays());
    slot.disarm();
    slot.crashPoints = 0;
  }

  private Local captured(Local before, int rule) {
    Slot slot = machine.world.slots.get(before.index);
    Fault.Kind kind = rule < 0 ? null : machine.world.faults.get(rule).kind();
    boolean restarts =
        kind == null ? before.surroundings.life.restarts() : kind != Fault.Kind.CRASH;
    return capture.local(machine, slot, restarts && slot.exitStatus.isEmpty());
  }

  private List<Letter> sent() {
    List<Letter> sent = new ArrayList<>();
    Set<Object> owned = Capture.nothingOwned();
    for (Envelope message : machine.network.messages()) {
      machine.network.remove(message);
      sent.add(capture.letter(message));
      if (!message.shape.isImmutable()) {
        checkUnshared(message.channel.from, message, owned);
      }
    }
    return List.copyOf(sent);
  }

  private static void checkUnshared(Slot slot, Envelope message, Set<Object> owned) {
    if (Hasher.hash(message.payload(), message.shape) != message.hash) {
      throw new Refusal(
          slot.name() + " changes a " + message.shape.name() + " after sending it. Send a copy");
    }
    boolean hasViews = Fingerprint.claim(message.payload(), owned);
    if (slot.up && !owned.isEmpty()) {
      Capture.claim(
          slot.name(),
          slot.node(),
          owned,
          message.to() + ", through a " + message.shape.name() + " that it sends");
    }
    owned.clear();
    if (slot.up && hasViews) {
      Fingerprint.claim(slot.node(), owned);
      Capture.claim("a message to " + message.to(), message.payload(), owned, slot.name());
      owned.clear();
    }
  }

  private List<Outcome.Injected> faults(List<Local> participants, @Nullable ArmedCrash crash) {
    List<Outcome.Injected> faults =
        new ArrayList<>(crash == null ? List.of() : List.of(crash.fault));
    long misbehaved = machine.faultCounts.getOrDefault("buggify", 0L);
    for (int i = 0; i < misbehaved; i++) {
      faults.add(buggified(participants));
    }
    return List.copyOf(faults);
  }

  private Outcome.Injected buggified(List<Local> participants) {
    List<Fault.Terms> faults = machine.world.faults;
    for (Local local : participants) {
      for (int rule = 0; rule < faults.size(); rule++) {
        if (faults.get(rule).kind() == Fault.Kind.BUGGIFY
            && Declarations.covers(faults.get(rule), machine.world.slots.get(local.index))) {
          return new Outcome.Injected(rule, local.index);
        }
      }
    }
    throw new IllegalStateException("no rule allows the point that misbehaved");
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
