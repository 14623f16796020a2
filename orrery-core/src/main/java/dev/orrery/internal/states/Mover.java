package dev.orrery.internal.states;

import dev.orrery.Fault;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds every move that is possible in the state on the stage, in an order that only its content
 * decides.
 */
final class Mover {
  /** A connection that can close or open, and the rules that can close it. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Connection(int a, int b, int[] rules) {}

  private final Scope scope;
  private final Items items;
  private final Bench bench;
  private final Stage stage;
  private final Edges edges;
  private final List<Connection> connections = new ArrayList<>();
  private final int[] partitions;
  private final boolean hasTimerRules;

  /** Time may pass until then, and no further. */
  private long deadline;

  /** When the next timer falls due, or the next message can arrive. */
  private long nextEvent;

  Mover(Space space, Bench bench, Stage stage, Edges edges) {
    this.scope = space.scope;
    this.items = space.items;
    this.bench = bench;
    this.stage = stage;
    this.edges = edges;
    Declarations world = stage.machine.world;
    this.hasTimerRules = world.hasTimerRules();
    this.partitions =
        IntStream.range(0, world.faults.size())
            .filter(r -> world.faults.get(r).kind() == Fault.Kind.PARTITION)
            .toArray();
    for (Slot a : world.slots) {
      stage.machine.rules.lives.connections(a).stream()
          .filter(b -> a.index < b.index)
          .forEach(b -> connect(a.index, b.index));
    }
  }

  private void connect(int a, int b) {
    IntStream rules =
        IntStream.concat(
            IntStream.of(scope.rules(a, Fault.Kind.DISCONNECT)),
            IntStream.of(scope.rules(b, Fault.Kind.DISCONNECT)));
    connections.add(new Connection(a, b, rules.distinct().toArray()));
  }

  void findAll() {
    int[] state = edges.state;
    long now = scope.isTimed() ? items.local(state[0]).time : 0;
    deadline = Long.MAX_VALUE;
    nextEvent = Long.MAX_VALUE;
    long[] ranks = items.ranks();
    for (int place = scope.lettersAt; place < edges.length; place++) {
      int letter = state[place];
      if (!isIgnored(letter, ranks[letter], state) && isFirst(place, state, ranks)) {
        letter(items.letter(letter), place, now);
      }
    }
    for (int node = 0; node < scope.nodes; node++) {
      options(items.local(state[node]), now);
    }
    for (int i = 0; i < connections.size(); i++) {
      connection(connections.get(i));
    }
    if (scope.isTimed()) {
      passTime(now);
    }
  }

  /**
   * Most letters that stay in flight have long since done their work, so this avoids looking at
   * them.
   */
  private boolean isIgnored(int letter, long rank, int[] state) {
    return edges.skipsIdle
        && Letter.lingers(rank)
        && items.local(state[Lane.receiverOf(Letter.laneOf(rank))]).ignores(letter);
  }

  /** Of equal letters, or of those that keep their order, only the first can move. */
  private boolean isFirst(int place, int[] state, long[] ranks) {
    return place == scope.lettersAt
        || (state[place] != state[place - 1]
            && Successors.placeInLane(ranks[state[place - 1]], 0, ranks[state[place]]) == 0);
  }

  private void letter(Letter letter, int place, long now) {
    Lane lane = letter.lane;
    Local receiver = items.local(edges.state[lane.to()]);
    if (lane.isClogged() || (lane.isCut() && letter.ordered)) {
      return;
    } else if (lane.isCut() || !receiver.isUp) {
      if ((letter.ordered || scope.watchesMessages) && edges.wants(Move.Kind.DEAD_END, letter)) {
        edges.drop(Move.Kind.DEAD_END, letter, place, Scope.FREE);
      }
    } else if (!receiver.isPaused
        && hasArrived(letter, now)
        && edges.wants(Move.Kind.DELIVERY, letter)) {
      deliver(letter, place, receiver);
    }
    if (letter.sentAt != Letter.TIMELESS && !receiver.isPaused) {
      deadline = Math.min(deadline, letter.sentAt + lane.wire().max());
    }
    if (letter.exposed
        && (letter.ordered || scope.watchesMessages)
        && receiver.isUp
        && !lane.isCut()) {
      lose(letter, place, receiver);
    }
  }

  /** A least latency counts only in whole ticks. */
  private boolean hasArrived(Letter letter, long now) {
    long arrival =
        letter.sentAt == Letter.TIMELESS
            ? now
            : letter.sentAt + letter.lane.wire().min() / scope.tick * scope.tick;
    if (arrival > now) {
      waitFor(arrival);
    }
    return arrival <= now;
  }

  private void deliver(Letter letter, int place, Local receiver) {
    Outcome[] outcomes = receiver.recall(letter.id);
    if (outcomes == null) {
      outcomes = receiver.remember(letter.id, bench.outcomes(receiver, letter));
    }
    edges.add(Move.Kind.DELIVERY, letter, null, outcomes, letter.lingers ? -1 : place, Scope.FREE);
    if (!letter.lingers
        && letter.exposed
        && letter.lane.duplicates()
        && edges.allows(scope.duplicateCounter(letter.ordered))) {
      edges.add(
          Move.Kind.DUPLICATION,
          letter,
          null,
          outcomes,
          -1,
          scope.duplicateCounter(letter.ordered));
    }
  }

  /** A partition is a stretch of losses, so each loss stands for one that is over at once. */
  private void lose(Letter letter, int place, Local receiver) {
    if (letter.lane.loses() && edges.allows(scope.lossCounter())) {
      lose(letter, place, scope.lossCounter());
      return;
    }
    Local sender = items.local(edges.state[letter.lane.from()]);
    for (int i = 0;
        i < partitions.length && !letter.ordered && sender.index != receiver.index;
        i++) {
      if (edges.allows(partitions[i], sender) || edges.allows(partitions[i], receiver)) {
        lose(letter, place, scope.faultCounter(partitions[i]));
      }
    }
  }

  private void lose(Letter letter, int place, int counter) {
    if (edges.wants(Move.Kind.LOSS, letter)) {
      edges.drop(Move.Kind.LOSS, letter, place, counter);
    }
  }

  private void options(Local local, long now) {
    Option[] options = local.options;
    if (options == null) {
      options = bench.options(local);
      local.options = options;
    }
    for (Option option : options) {
      if (isPossible(option, local, now) && edges.wants(option.kind, null)) {
        Outcome[] outcomes = option.outcomes;
        if (outcomes == null) {
          outcomes = bench.outcomes(local, null, option.step, option.rule);
          option.outcomes = outcomes;
        }
        edges.add(option.kind, null, option.step, outcomes, -1, option.counter);
      }
    }
  }

  private boolean isPossible(Option option, Local local, long now) {
    if (option.kind != Move.Kind.TIMER) {
      return option.rule < 0 ? edges.allows(option.counter) : edges.allows(option.rule, local);
    } else if (option.due > now) {
      waitFor(option.due);
      return false;
    } else if (hasTimerRules && stage.waits(local.name, ((Step.Fire) option.step).timer())) {
      return false;
    }
    deadline = now;
    return true;
  }

  private void connection(Connection connection) {
    Local a = items.local(edges.state[connection.a]);
    Local b = items.local(edges.state[connection.b]);
    if (a.isPaused || b.isPaused) {
      return;
    } else if (a.surroundings.isClosedTo(b.name)) {
      change(
          Move.Kind.RECOVERY, a, b, new Step.Reconnect(a.name.name(), b.name.name()), Scope.FREE);
      return;
    }
    for (int rule : connection.rules) {
      if (edges.allows(rule, a) || edges.allows(rule, b)) {
        change(
            Move.Kind.FAULT,
            a,
            b,
            new Step.Disconnect(a.name.name(), b.name.name()),
            scope.faultCounter(rule));
      }
    }
  }

  private void change(Move.Kind kind, Local a, Local b, Step.OnNode step, int counter) {
    if (!edges.wants(kind, null)) {
      return;
    }
    Outcome[] outcomes = a.recall(b.id);
    if (outcomes == null) {
      outcomes = a.remember(b.id, bench.outcomes(a, b, step, -1));
    }
    edges.add(kind, null, step, outcomes, -1, counter);
  }

  private void waitFor(long time) {

    nextEvent = Math.min(nextEvent, time);
  }

  /** Time stops at each tick, and wherever a timer falls due between two. */
  private void passTime(long now) {
    long next = Math.min(nextEvent, now + scope.tick - (now - scope.began) % scope.tick);
    edges.progresses |= nextEvent < Long.MAX_VALUE;
    if (next <= deadline && next <= scope.ends && edges.wants(Move.Kind.TICK, null)) {
      edges.tick(
          IntStream.range(0, scope.nodes)
              .map(node -> later(items.local(edges.state[node]), next))
              .toArray());
    }
  }

  private int later(Local local, long time) {
    Outcome[] known = local.recall(-time);
    if (known == null) {
      Local later =
          items.intern(new Local(local.index, local.name, local.node, local.surroundings, time));
      known = local.remember(-time, new Outcome[] {Outcome.becoming(local, later)});
    }
    return known[0].local;
  }
}
