package dev.orrery.internal.states;

import static java.util.Objects.requireNonNull;

import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.values.Copier;
import dev.orrery.internal.values.Hasher;
import dev.orrery.internal.values.StateFingerprint;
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

/**
 * Computes the outcomes of one step by running its handlers on a worker's machine, with every
 * random choice and crash point.
 */
final class TransitionEvaluator {
  /** How many of the first steps are run twice as a check. After them only a sample is. */
  private static final int FIRST_AUDITS = 200;

  private static final int AUDIT_INTERVAL = 16;

  /**
   * A step, and the local states that it starts from.
   *
   * @param peer the other end of a connection that closes or opens
   * @param rule the rule that allows it, if it is a fault, or -1
   */
  record StepInput(
      LocalState local,
      @Nullable LocalState peer,
      @Nullable InternedMessage message,
      Step.@Nullable OnNode step,
      int rule) {
    String describe() {
      return message != null
          ? local.name + " receiving " + Text.of(message.payload())
          : StepText.phrase(requireNonNull(step), "");
    }

    /** The nodes whose handlers it can run. */
    List<LocalState> participants() {
      return peer == null ? List.of(local) : List.of(local, peer);
    }
  }

  /** A crash that is armed to strike inside a handler, and the rule that allows it. */
  private record ArmedCrash(Step.Crash step, StepOutcome.Injected fault) {}

  final Machine machine;
  private final SearchConfig config;
  private final StateCapture capture;
  private final ExplorationCoverage coverage;
  private final SharedArrays sharedArrays;
  private final OutsideStateGuard guard;
  private final @Nullable SymmetryCheck symmetryCheck;

  /** For each node, the most crash points that it has passed in a run of the current step. */
  private final long[] crashPoints;

  private long runs;

  TransitionEvaluator(StateSpace space, Machine machine, OutsideStateGuard guard) {
    this.config = space.config;
    this.capture = space.capture;
    this.coverage = space.coverage;
    this.sharedArrays = space.sharedArrays;
    this.symmetryCheck = space.symmetryCheck;
    this.guard = guard;
    this.machine = machine;
    this.crashPoints = new long[config.nodes];
    machine.world.hide();
  }

  LocalEvent[] localEvents(LocalState local) {
    LocalEvent[] localEvents = listLocalEvents(local);
    if (symmetryCheck != null) {
      symmetryCheck.checkLocalEvents(local, localEvents, this::listLocalEvents);
    }
    return localEvents;
  }

  private LocalEvent[] listLocalEvents(LocalState local) {
    load(local, false);
    return LocalEventFinder.of(config, machine.world, local);
  }

  StepOutcome[] outcomes(LocalState local, InternedMessage message) {
    return outcomes(new StepInput(local, null, message, null, -1));
  }

  StepOutcome[] outcomes(LocalState local, @Nullable LocalState peer, Step.OnNode step, int rule) {
    return outcomes(new StepInput(local, peer, null, step, rule));
  }

  private StepOutcome[] outcomes(StepInput input) {
    StepOutcome[] outcomes = allOutcomes(input);
    if (symmetryCheck != null) {
      symmetryCheck.checkStep(input, outcomes, this::allOutcomes);
    }
    return outcomes;
  }

  private StepOutcome[] allOutcomes(StepInput input) {
    Map<Long, StepOutcome> distinct = new LinkedHashMap<>();
    input.participants().forEach(local -> crashPoints[local.index] = 0);
    tryEveryDraw(input, null, distinct);
    for (LocalState victim : input.participants()) {
      tryEveryCrash(input, victim, distinct);
    }
    return distinct.values().toArray(StepOutcome[]::new);
  }

  private void tryEveryCrash(StepInput input, LocalState victim, Map<Long, StepOutcome> distinct) {
    long points = crashPoints[victim.index];
    // Between one effect and the next, only the evidence can change.
    int stride = config.evidence.isEmpty() ? 2 : 1;
    for (int rule :
        config.rules(victim.index, Fault.Kind.RESTART, Fault.Kind.CRASH, Fault.Kind.POWER_LOSS)) {
      Fault.Terms fault = machine.world.faults.get(rule);
      for (long point = stride - 1L; point < points && fault.after() == null; point += stride) {
        Step.Crash crash =
            new Step.Crash(victim.name.name(), fault.kind() == Fault.Kind.POWER_LOSS, point);
        tryEveryDraw(
            input, new ArmedCrash(crash, new StepOutcome.Injected(rule, victim.index)), distinct);
      }
    }
  }

  private void tryEveryDraw(
      StepInput input, @Nullable ArmedCrash crash, Map<Long, StepOutcome> distinct) {
    ChoiceEnumerator draws = new ChoiceEnumerator(config.tick);
    Slot slot = machine.world.slots.get(input.local.index);
    Slot victim = crash == null ? slot : machine.world.slots.get(crash.fault.node());
    do {
      StepOutcome outcome = run(input, crash, draws);
      if (crash == null || (!victim.up && victim.exitStatus.isEmpty())) {
        distinct.putIfAbsent(outcome.fingerprint(), outcome);
      }
      if (runs++ < FIRST_AUDITS || runs % AUDIT_INTERVAL == 0 || input.step instanceof Step.Start) {
        Node<?> first = slot.up ? slot.node : null;
        boolean repeats = run(input, crash, draws).fingerprint() == outcome.fingerprint();
        audit(input, first, repeats);
      }
    } while (draws.advance());
  }

  /**
   * Checks two runs of one step. They start from two copies, so an object that both results reach
   * came from outside.
   */
  private void audit(StepInput input, @Nullable Node<?> first, boolean repeats) {
    Slot slot = machine.world.slots.get(input.local.index);
    if (first != null && slot.up) {
      Set<Object> owned = StateCapture.nothingOwned();
      StateFingerprint.claim(first, owned);
      StateCapture.claim(
          slot.name(),
          slot.node(),
          owned,
          "whatever else can reach it, through a static field or its factory");
      if (input.step instanceof Step.Start) {
        sharedArrays.addCommon(first, slot.node());
      }
    }
    if (!repeats) {
      guard.verify();
      throw new Refusal(
          Determinism.error("from one state, " + input.describe() + " turned out in two ways")
              .reason());
    }
    ComponentTable.verifyUnchanged(input.local);
  }

  private StepOutcome run(StepInput input, @Nullable ArmedCrash crash, ChoiceEnumerator draws) {
    List<LocalState> before = input.participants();
    before.forEach(local -> load(local, true));
    Slot slot = machine.world.slots.get(input.local.index);
    if (crash != null) {
      machine.rules.take(crash.step);
    }
    List<ChannelInfo> emptied = emptiedBy(input.step, slot);
    boolean ioErrorWaits = !slot.storage.canSuffer(Step.DiskFault.Trouble.IO_ERROR);
    boolean syncFailureWaits = !slot.storage.canSuffer(Step.DiskFault.Trouble.SYNC_FAILURE);
    draws.rewind();
    take(input, slot, draws);
    guard.afterHandler();
    sharedArrays.verify();
    Failure failure = machine.failure();
    if (failure != null && !failure.isViolation()) {
      throw new Refusal(failure.reason());
    }
    coverDisk(slot, ioErrorWaits, syncFailureWaits);
    List<LocalState> after = new ArrayList<>();
    for (LocalState local : before) {
      long passed = machine.world.slots.get(local.index).crashPoints;
      crashPoints[local.index] = Math.max(crashPoints[local.index], passed);
      boolean struck = crash != null && crash.fault.node() == local.index;
      after.add(captured(local, crash != null && struck ? crash.fault.rule() : input.rule));
    }
    Journal journal = machine.journal;
    StepOutcome.Effects effects =
        new StepOutcome.Effects(
            List.copyOf(after),
            sent(),
            emptied,
            EvidenceState.marksOf(journal, config),
            EvidenceState.eventsOf(journal, config),
            failure);
    StepOutcome.Nondeterminism nondeterminism =
        new StepOutcome.Nondeterminism(
            List.copyOf(draws.drawn), crash == null ? null : crash.step, faults(before, crash));
    return new StepOutcome(
        input.local, effects, nondeterminism, Map.copyOf(machine.properties.reached));
  }

  /** Notes a waiting disk fault that a handler's call has now met. */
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

  private void take(StepInput input, Slot slot, ChoiceEnumerator draws) {
    machine.clearFailure();
    machine.journal.marks.clear();
    machine.journal.events.clear();
    machine.properties.reached.clear();
    machine.faultCounts.clear();
    machine.chance.supply(draws);
    InternedMessage message = input.message;
    if (message == null) {
      machine.rules.take(requireNonNull(input.step));
    } else {
      Slot from = machine.world.slots.get(message.channel.from());
      machine.deliver(
          requireNonNull(
              machine.network.send(
                  from,
                  slot,
                  Copier.copy(message.payload(), slot.context(), Set.of()),
                  message.ordered)));
    }
  }

  private void load(LocalState local, boolean toChange) {
    Slot slot = machine.world.slots.get(local.index);
    machine.setTime(local.time);
    local.environment.load(machine, slot, toChange);
    slot.node =
        local.node == null || !toChange
            ? local.node
            : Copier.copy(local.node, slot.context(), sharedArrays.arrays());
    slot.disarm();
    slot.crashPoints = 0;
  }

  private LocalState captured(LocalState before, int rule) {
    Slot slot = machine.world.slots.get(before.index);
    Fault.Kind kind = rule < 0 ? null : machine.world.faults.get(rule).kind();
    boolean restarts =
        kind == null ? before.environment.status.restarts() : kind != Fault.Kind.CRASH;
    return capture.local(machine, slot, restarts && slot.exitStatus.isEmpty());
  }

  private List<InternedMessage> sent() {
    List<InternedMessage> sent = new ArrayList<>();
    Set<Object> owned = StateCapture.nothingOwned();
    for (Envelope envelope : machine.network.messages()) {
      machine.network.remove(envelope);
      sent.add(capture.message(envelope));
      if (!envelope.shape.isImmutable()) {
        checkUnshared(envelope.channel.from, envelope, owned);
      }
    }
    return List.copyOf(sent);
  }

  private static void checkUnshared(Slot slot, Envelope envelope, Set<Object> owned) {
    if (Hasher.hash(envelope.payload(), envelope.shape) != envelope.hash) {
      throw new Refusal(
          slot.name() + " changes a " + envelope.shape.name() + " after sending it. Send a copy");
    }
    boolean hasViews = StateFingerprint.claim(envelope.payload(), owned);
    if (slot.up && !owned.isEmpty()) {
      StateCapture.claim(
          slot.name(),
          slot.node(),
          owned,
          envelope.to() + ", through a " + envelope.shape.name() + " that it sends");
    }
    owned.clear();
    if (slot.up && hasViews) {
      StateFingerprint.claim(slot.node(), owned);
      StateCapture.claim("a message to " + envelope.to(), envelope.payload(), owned, slot.name());
      owned.clear();
    }
  }

  private List<StepOutcome.Injected> faults(
      List<LocalState> participants, @Nullable ArmedCrash crash) {
    List<StepOutcome.Injected> faults =
        new ArrayList<>(crash == null ? List.of() : List.of(crash.fault));
    long misbehaved = machine.faultCounts.getOrDefault("buggify", 0L);
    for (int i = 0; i < misbehaved; i++) {
      faults.add(buggified(participants));
    }
    return List.copyOf(faults);
  }

  private StepOutcome.Injected buggified(List<LocalState> participants) {
    List<Fault.Terms> faults = machine.world.faults;
    for (LocalState local : participants) {
      for (int rule = 0; rule < faults.size(); rule++) {
        if (faults.get(rule).kind() == Fault.Kind.BUGGIFY
            && Declarations.covers(faults.get(rule), machine.world.slots.get(local.index))) {
          return new StepOutcome.Injected(rule, local.index);
        }
      }
    }
    throw new IllegalStateException("no rule allows the point that misbehaved");
  }

  /**
   * The channels whose messages a step discards. This machine holds no messages, so it cannot see
   * them go.
   */
  private List<ChannelInfo> emptiedBy(Step.@Nullable OnNode step, Slot slot) {
    if (step instanceof Step.Disconnect close) {
      int peer = machine.world.slot(close.peer()).index;
      return List.of(config.channel(slot.index, peer), config.channel(peer, slot.index));
    } else if (step instanceof Step.Start && slot.everStarted) {
      return machine.rules.lives.connections(slot).stream()
          .map(peer -> config.channel(peer.index, slot.index))
          .toList();
    }
    return List.of();
  }
}
