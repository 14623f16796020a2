package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds every enabled transition of the loaded state, in an order that only the state's content
 * decides.
 */
final class SuccessorGenerator {
  /** A connection that can close or open, and the rules that can close it. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Connection(int a, int b, int[] rules) {}

  private final SearchConfig config;
  private final ComponentTable components;
  private final TransitionEvaluator transitionEvaluator;
  private final PropertyEvaluator propertyEvaluator;
  private final SuccessorBuilder successorBuilder;
  private final List<Connection> connections = new ArrayList<>();
  private final int[] partitions;
  private final boolean hasTimerRules;

  /** The places of the messages that may do something. */
  private int[] places = new int[64];

  /** Time may pass until then, and no further. */
  private long deadline;

  /** When the next timer falls due, or the next message can arrive. */
  private long nextEvent;

  SuccessorGenerator(
      StateSpace space,
      TransitionEvaluator transitionEvaluator,
      PropertyEvaluator propertyEvaluator,
      SuccessorBuilder successorBuilder) {
    this.config = space.config;
    this.components = space.components;
    this.transitionEvaluator = transitionEvaluator;
    this.propertyEvaluator = propertyEvaluator;
    this.successorBuilder = successorBuilder;
    Declarations world = propertyEvaluator.simulator.world;
    this.hasTimerRules = world.timerRules.exist();
    this.partitions =
        IntStream.range(0, world.faults.size())
            .filter(r -> world.faults.get(r).kind() == StandardFault.PARTITION)
            .toArray();
    for (NodeState a : world.nodes) {
      propertyEvaluator.simulator.transitions.lifecycle.connections(a).stream()
          .filter(b -> a.index < b.index)
          .forEach(b -> connect(a, b, world.faults));
    }
  }

  private void connect(NodeState a, NodeState b, List<FaultRule> faults) {
    IntStream rules =
        IntStream.concat(
                IntStream.of(config.rules(a.index, StandardFault.DISCONNECT)),
                IntStream.of(config.rules(b.index, StandardFault.DISCONNECT)))
            .filter(rule -> !faults.get(rule).spares(a) && !faults.get(rule).spares(b));
    connections.add(new Connection(a.index, b.index, rules.distinct().toArray()));
  }

  void findAll() {
    int[] state = successorBuilder.state;
    long now = config.isTimed() ? components.local(state[0]).time : 0;
    deadline = Long.MAX_VALUE;
    nextEvent = Long.MAX_VALUE;
    long[] ranks = components.ranks();
    for (int i = 0, count = listMessages(state, ranks); i < count; i++) {
      int place = places[i];
      if (isFirst(place, state, ranks)) {
        message(components.message(state[place]), place, now);
      }
    }
    for (int node = 0; node < config.nodes; node++) {
      localEvents(components.local(state[node]), now);
    }
    for (int i = 0; i < connections.size(); i++) {
      connection(connections.get(i));
    }
    if (config.isTimed()) {
      passTime(now);
    }
  }

  /**
   * Fills {@link #places}, leaving out the persistent messages that are known to change nothing, as
   * most are. A walk keeps them: what is known depends on which worker came first, and its draws
   * depend on its options.
   */
  private int listMessages(int[] state, long[] ranks) {
    if (places.length < successorBuilder.length) {
      places = new int[2 * successorBuilder.length];
    }
    long[] bits = components.ignoreBits();
    long mask = successorBuilder.skipsIdle && successorBuilder.filter == null ? -1 : 0;
    int count = 0;
    for (int place = config.messagesAt; place < successorBuilder.length; place++) {
      places[count] = place;
      // It has no branch, since no processor could predict one.
      count += 1 - Long.bitCount(ignoredBit(state[place], state, ranks, bits) & mask);
    }
    return count;
  }

  private static long ignoredBit(int message, int[] state, long[] ranks, long[] bits) {
    return bits[message]
        & bits[state[ChannelInfo.receiverOf(InternedMessage.channelOf(ranks[message]))]];
  }

  /** Whether a delivery that a walk has drawn is known to change nothing. */
  boolean isIgnored(int message, int[] state) {
    return successorBuilder.skipsIdle
        && ignoredBit(message, state, components.ranks(), components.ignoreBits()) != 0;
  }

  /**
   * Whether a message is the first of several equal ones, or of a FIFO channel. Only that can be
   * delivered.
   */
  private boolean isFirst(int place, int[] state, long[] ranks) {
    return place == config.messagesAt
        || (state[place] != state[place - 1]
            && SuccessorBuffer.placeInChannel(ranks[state[place - 1]], 0, ranks[state[place]])
                == 0);
  }

  private void message(InternedMessage message, int place, long now) {
    ChannelInfo channel = message.channel;
    LocalState receiver = components.local(successorBuilder.state[channel.to()]);
    if (channel.isClogged() || (channel.isCut() && message.ordered)) {
      return;
    } else if (channel.isCut() || !receiver.isUp) {
      if ((message.ordered || config.tracksLosses)
          && successorBuilder.wants(StateTransition.Kind.UNDELIVERABLE, message)) {
        successorBuilder.drop(
            StateTransition.Kind.UNDELIVERABLE, message, place, SearchConfig.UNBOUNDED);
      }
    } else if (!receiver.isPaused
        && hasArrived(message, now)
        && successorBuilder.wants(StateTransition.Kind.DELIVERY, message)) {
      deliver(message, place, receiver);
    }
    if (message.sentAt != InternedMessage.UNTIMED && !receiver.isPaused) {
      deadline = Math.min(deadline, message.sentAt + channel.wire().max());
    }
    if (message.faultable
        && (message.ordered || config.tracksLosses)
        && receiver.isUp
        && !channel.isCut()) {
      lose(message, place, receiver);
    }
  }

  /** Whether a message's least latency, in whole ticks, has passed. */
  private boolean hasArrived(InternedMessage message, long now) {
    long arrival =
        message.sentAt == InternedMessage.UNTIMED
            ? now
            : message.sentAt + message.channel.wire().min() / config.tick * config.tick;
    if (arrival > now) {
      waitFor(arrival);
    }
    return arrival <= now;
  }

  private void deliver(InternedMessage message, int place, LocalState receiver) {
    StepOutcome[] outcomes = receiver.cachedOutcomes(message.id);
    if (outcomes == null) {
      outcomes = transitionEvaluator.outcomes(receiver, message);
    }
    successorBuilder.add(
        StateTransition.Kind.DELIVERY,
        message,
        null,
        outcomes,
        message.persistent ? -1 : place,
        SearchConfig.UNBOUNDED);
    if (!message.persistent
        && message.faultable
        && message.channel.duplicates()
        && successorBuilder.allows(config.duplicateCounter(message.ordered))) {
      successorBuilder.add(
          StateTransition.Kind.DUPLICATION,
          message,
          null,
          outcomes,
          -1,
          config.duplicateCounter(message.ordered));
    }
  }

  /**
   * Adds the loss of a message to its link or to a partition, which counts as one loss that is over
   * at once.
   */
  private void lose(InternedMessage message, int place, LocalState receiver) {
    if (message.channel.loses() && successorBuilder.allows(config.lossCounter())) {
      lose(message, place, config.lossCounter());
      return;
    }
    LocalState sender = components.local(successorBuilder.state[message.channel.from()]);
    for (int i = 0;
        i < partitions.length && !message.ordered && sender.index != receiver.index;
        i++) {
      if (successorBuilder.allows(partitions[i], sender)
          || successorBuilder.allows(partitions[i], receiver)) {
        lose(message, place, config.faultCounter(partitions[i]));
      }
    }
  }

  private void lose(InternedMessage message, int place, int counter) {
    if (successorBuilder.wants(StateTransition.Kind.LOSS, message)) {
      successorBuilder.drop(StateTransition.Kind.LOSS, message, place, counter);
    }
  }

  private void localEvents(LocalState local, long now) {
    LocalEvent[] localEvents = local.localEvents;
    if (localEvents == null) {
      localEvents = transitionEvaluator.localEvents(local);
      local.localEvents = localEvents;
    }
    for (LocalEvent event : localEvents) {
      if (isPossible(event, local, now) && successorBuilder.wants(event.kind, null)) {
        StepOutcome[] outcomes = event.outcomes;
        if (outcomes == null) {
          outcomes = transitionEvaluator.outcomes(local, null, event.step, event.rule);
          event.outcomes = outcomes;
        }
        successorBuilder.add(event.kind, null, event.step, outcomes, -1, event.counter);
      }
    }
  }

  private boolean isPossible(LocalEvent event, LocalState local, long now) {
    if (event.kind != StateTransition.Kind.TIMER) {
      return event.rule < 0
          ? successorBuilder.allows(event.counter)
          : successorBuilder.allows(event.rule, local);
    } else if (event.due > now) {
      waitFor(event.due);
      return false;
    } else if (hasTimerRules
        && propertyEvaluator.waits(local.name, ((Step.Fire) event.step).timer())) {
      return false;
    }
    deadline = now;
    return true;
  }

  /** Whether the message at a place in the loaded state could be delivered next. */
  boolean canDeliver(InternedMessage message, int place) {
    LocalState receiver = components.local(successorBuilder.state[message.channel.to()]);
    return receiver.isUp
        && !receiver.isPaused
        && !message.channel.isClogged()
        && !message.channel.isCut()
        && isFirst(place, successorBuilder.state, components.ranks())
        && hasArrived(message, config.isTimed() ? receiver.time : 0);
  }

  /** The timers and actions of a local state that may lie outside the bounds. */
  List<LocalEvent> timersAndActions(LocalState local) {
    try {
      return Stream.of(transitionEvaluator.listLocalEvents(local))
          .filter(event -> CutOffSteps.nameOf(null, event.step) != null)
          .collect(Collectors.toCollection(ArrayList::new));
    } catch (RuntimeException | AssertionError e) {
      // The condition of an action need not make sense out there.
      return List.of();
    }
  }

  /** Whether one of those could be taken next in the loaded state. */
  boolean canTake(LocalEvent event, LocalState local) {
    return isPossible(event, local, config.isTimed() ? local.time : 0);
  }

  private void connection(Connection connection) {
    LocalState a = components.local(successorBuilder.state[connection.a]);
    LocalState b = components.local(successorBuilder.state[connection.b]);
    if (a.isPaused || b.isPaused) {
      return;
    } else if (a.environment.isClosedTo(b.name)) {
      change(
          StateTransition.Kind.RECOVERY,
          a,
          b,
          new Step.Reconnect(a.name.name(), b.name.name()),
          SearchConfig.UNBOUNDED);
      return;
    }
    for (int rule : connection.rules) {
      if (successorBuilder.allows(rule, a) || successorBuilder.allows(rule, b)) {
        change(
            StateTransition.Kind.FAULT,
            a,
            b,
            new Step.Disconnect(a.name.name(), b.name.name()),
            config.faultCounter(rule));
      }
    }
  }

  private void change(
      StateTransition.Kind kind, LocalState a, LocalState b, Step.OnNode step, int counter) {
    if (!successorBuilder.wants(kind, null)) {
      return;
    }
    StepOutcome[] outcomes = a.cachedOutcomes(b.id);
    if (outcomes == null) {
      outcomes = a.cacheOutcomes(b.id, transitionEvaluator.outcomes(a, b, step, -1));
    }
    successorBuilder.add(kind, null, step, outcomes, -1, counter);
  }

  private void waitFor(long time) {

    nextEvent = Math.min(nextEvent, time);
  }

  /** Adds the step to the next tick, or to a timer that falls due before it. */
  private void passTime(long now) {
    long next = Math.min(nextEvent, now + config.tick - (now - config.began) % config.tick);
    successorBuilder.progresses |= nextEvent < Long.MAX_VALUE;
    if (next <= deadline
        && next <= config.ends
        && successorBuilder.wants(StateTransition.Kind.TICK, null)) {
      successorBuilder.tick(
          IntStream.range(0, config.nodes)
              .map(node -> later(components.local(successorBuilder.state[node]), next))
              .toArray());
    }
  }

  private int later(LocalState local, long time) {
    StepOutcome[] known = local.cachedOutcomes(-time);
    if (known == null) {
      LocalState later =
          components.intern(
              new LocalState(local.index, local.name, local.node, local.environment, time));
      known = local.cacheOutcomes(-time, new StepOutcome[] {StepOutcome.replacing(local, later)});
    }
    return known[0].local;
  }
}
