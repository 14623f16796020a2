package dev.orrery.internal.states;

import dev.orrery.Fault;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the state that each move leads to from one state, as far as the bounds allow the move. */
final class Edges {
  final Successors successors;

  /** Where the moves are written down in full, if anybody wants them. */
  @Nullable List<Move> moves;

  /** What keeps all moves but one from being worked out, for a walk. */
  @Nullable Sieve sieve;

  /** Whether something other than a fault can happen. */
  boolean progresses;

  /** Whether something breaks inside a step. */
  boolean breaks;

  int[] state = {};
  int length;
  private long sum;
  private final Space space;
  private final Scope scope;
  private final Items items;
  private final Stage stage;

  /**
   * A step that changes no node can still change a history variable, or end the moment for an aimed
   * fault.
   */
  final boolean skipsIdle;

  Edges(Space space, Stage stage) {
    this.space = space;
    this.scope = space.scope;
    this.items = space.items;
    this.stage = stage;
    this.successors = new Successors(scope, items, space.symmetry);
    this.skipsIdle =
        !scope.watchesMessages
            && !scope.hasAimedFaults
            && stage.machine.properties.memories.isEmpty();
  }

  @SuppressWarnings(
      "ReferenceEquality") // a store of a reference costs the collector more than this test
  void from(int[] source, int sourceLength) {
    if (state != source) {
      state = source;
    }
    length = sourceLength;
    sum = successors.sumOf(source, sourceLength);
    progresses = false;
    breaks = false;
    successors.clear();
  }

  /** Ask before working out each thing that can happen. */
  boolean wants(Move.Kind kind, @Nullable Letter letter) {
    return sieve == null || sieve.admits(kind, letter);
  }

  Counts counts() {
    return (Counts) items.get(state[scope.countsAt]);
  }

  boolean allows(int counter) {
    return counter == Scope.FREE || counts().allows(counter, scope);
  }

  /** Whether a fault may strike a node now. */
  boolean allows(int rule, Local local) {
    if (!allows(scope.faultCounter(rule))) {
      return false;
    }
    Counts.Moment moment = counts().moment;
    boolean aimed = stage.machine.world.faults.get(rule).after() != null;
    boolean rightMoment =
        !aimed
            || (moment != null
                && moment.node().equals(local.name)
                && moment.rules().contains(rule));
    boolean allowed = rightMoment && stage.permits(rule, local.index);
    if (allowed) {
      space.coverage.faults.wasPossible(rule);
    }
    return allowed;
  }

  /**
   * Adds an edge for each outcome of a step.
   *
   * @param consumed the place of the letter that it uses up, or -1
   */
  void add(
      Move.Kind kind,
      @Nullable Letter letter,
      Step.@Nullable OnNode step,
      Outcome[] outcomes,
      int consumed,
      int counter) {
    for (Outcome outcome : outcomes) {
      if (!outcome.isPlain && !isAllowed(outcome, counter)) {
        continue;
      }
      if (!outcome.covered) {
        space.coverage.cover(outcome, letter, step);
      }
      if (!(outcome.isIdle && skipsIdle && consumed < 0 && counter == Scope.FREE)) {
        build(outcome, consumed);
        finish(kind, letter, step, outcome, counter);
      }
    }
  }

  /** Adds an edge on which a letter disappears. */
  void drop(Move.Kind kind, Letter letter, int place, int counter) {
    successors.begin(state, length, sum, place, 0);
    finish(kind, letter, null, null, counter);
  }

  /** Adds the edge on which time passes, given each node's state afterwards. */
  void tick(int[] locals) {
    successors.begin(state, length, sum, -1, 0);
    for (int node = 0; node < locals.length; node++) {
      successors.set(node, locals[node]);
    }
    finish(Move.Kind.TICK, null, null, null, Scope.FREE);
  }

  private boolean isAllowed(Outcome outcome, int counter) {
    Counts counts = counts().plusOne(counter, items);
    for (Outcome.Injected fault : outcome.luck.faults()) {
      int rule = fault.rule();
      if (!counts.allows(scope.faultCounter(rule), scope) || !stage.permits(rule, fault.node())) {
        return false;
      }
      counts = counts.plusOne(scope.faultCounter(rule), items);
    }
    return true;
  }

  private void build(Outcome outcome, int consumed) {
    successors.begin(state, length, sum, consumed, outcome.sent.length);
    successors.set(outcome.node, outcome.local);
    if (!outcome.isPlain) {
      outcome.effects.locals().forEach(local -> successors.set(local.index, local.id));
      outcome.effects.emptied().forEach(successors::empty);
      if (outcome.addsEvidence()) {
        successors.set(
            scope.pastAt, ((Past) items.get(state[scope.pastAt])).plus(outcome, items).id);
      }
    }
    for (int letter : outcome.sent) {
      successors.send(letter);
    }
  }

  private void finish(
      Move.Kind kind,
      @Nullable Letter letter,
      Step.@Nullable OnNode step,
      @Nullable Outcome outcome,
      int counter) {
    boolean plain = outcome == null || outcome.isPlain;
    if (counter != Scope.FREE || !plain || scope.hasAimedFaults) {
      successors.set(scope.countsAt, countsAfter(letter, outcome, counter).id);
    }
    boolean broke = outcome != null && !plain && outcome.effects.failure() != null;
    breaks |= broke;
    progresses |=
        !kind.isFault()
            && kind != Move.Kind.TICK
            && (outcome == null || plain || outcome.luck.faults().isEmpty());
    if (moves != null) {
      moves.add(new Move(kind, letter, step, outcome));
    }
    if (!broke) {
      successors.end();
    }
  }

  private Counts countsAfter(@Nullable Letter letter, @Nullable Outcome outcome, int counter) {
    Counts counts = counts().plusOne(counter, items);
    for (Outcome.Injected fault :
        outcome == null ? List.<Outcome.Injected>of() : outcome.luck.faults()) {
      counts = counts.plusOne(scope.faultCounter(fault.rule()), items);
    }
    return scope.hasAimedFaults
        ? counts.at(letter == null || outcome == null ? null : momentAfter(letter, counts), items)
        : counts;
  }

  private Counts.@Nullable Moment momentAfter(Letter letter, Counts counts) {
    List<Integer> rules = new ArrayList<>();
    List<Fault.Terms> faults = stage.machine.world.faults;
    for (int rule = 0; rule < faults.size(); rule++) {
      Class<?> after = faults.get(rule).after();
      if (after != null
          && after.isInstance(letter.payload())
          && counts.allows(scope.faultCounter(rule), scope)) {
        rules.add(rule);
      }
    }
    return rules.isEmpty() ? null : new Counts.Moment(letter.to(), List.copyOf(rules));
  }

  /** Updates the history variables of each successor. It leaves another state on the stage. */
  void remember() {
    for (int i = 0; !stage.machine.properties.memories.isEmpty() && i < successors.count(); i++) {
      stage.load(successors.data(), successors.start(i), successors.start(i + 1));
      successors.set(i, scope.memoriesAt, stage.remember());
    }
  }
}
