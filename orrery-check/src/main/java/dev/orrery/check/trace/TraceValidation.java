package dev.orrery.check.trace;

import dev.orrery.BadInputException;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.util.spec.Parts;
import dev.orrery.spec.Spec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The check that some behaviour of a spec explains the events of a run, and keeps the spec's {@code
 * always} conditions on the way. Rules say what each type of event means:
 *
 * <pre>{@code
 * world.check("follows the spec", TraceValidation.against(spec)
 *     .on(Granted.class, (event, claim) ->
 *         claim.takes("Grant").shows("holder", Lock::holder, event.client())));
 * }</pre>
 *
 * <p>An event belongs to the rule whose class has the same simple name. One that has no rule is
 * rejected. Instances are immutable: each method returns a new one.
 *
 * @param <S> the spec's states
 */
public final class TraceValidation<S> implements Check {
  /** The states that a search may make, beyond an allowance for each event, unless it is told. */
  private static final long DEFAULT_BUDGET = 2_000_000;

  private static final long ALLOWANCE_PER_EVENT = 20;

  private sealed interface Rule<S> {}

  private record Explain<S>(BiFunction<LoggedEvent, Claim<S>, Claim<S>> claim) implements Rule<S> {}

  private record Hold<S>(Class<? extends Record> type) implements Rule<S> {}

  private record Ignore<S>() implements Rule<S> {}

  private record Limits(List<String> unlogged, int mostUnlogged, boolean inOrder, long budget) {}

  private final Spec<S> spec;
  private final Map<String, Rule<S>> rules;
  private final Limits limits;

  private TraceValidation(Spec<S> spec, Map<String, Rule<S>> rules, Limits limits) {
    this.spec = spec;
    this.rules = rules;
    this.limits = limits;
  }

  /** A validation with no rules yet. The spec's bounds and liveness properties play no part. */
  public static <S> TraceValidation<S> against(Spec<S> spec) {
    return new TraceValidation<>(spec, Map.of(), new Limits(List.of(), 0, true, 0));
  }

  /** Says what events of a type mean, by extending a claim of nothing. */
  public <E extends Record> TraceValidation<S> on(
      Class<E> type, BiFunction<E, Claim<S>, Claim<S>> rule) {
    return with(
        type.getSimpleName(), new Explain<>((event, claim) -> rule.apply(event.as(type), claim)));
  }

  /**
   * Makes events of a type the first parts of an action. They are {@link Claim#held handed} to the
   * rule of the same node's next event.
   */
  public TraceValidation<S> hold(Class<? extends Record> type) {
    return with(type.getSimpleName(), new Hold<>(type));
  }

  /** Lets events of a type stand for no action, and say nothing about the state. */
  public TraceValidation<S> ignore(Class<? extends Record> type) {
    return with(type.getSimpleName(), new Ignore<>());
  }

  /** Lets the spec take these actions, any number of times, without an event. */
  public TraceValidation<S> unlogged(String... actions) {
    return unlogged(Integer.MAX_VALUE, actions);
  }

  /**
   * Lets the spec take these actions without an event, at most so many in a row. A limit is needed
   * to reject anything if they can go on making new states for ever.
   */
  public TraceValidation<S> unlogged(int atMost, String... actions) {
    if (!limits.unlogged.isEmpty() || atMost < 1) {
      throw new IllegalArgumentException(
          "name all unlogged actions in one call, with a positive limit");
    }
    List<String> known = parts().actions().stream().map(Parts.Transition::name).toList();
    for (String action : actions) {
      if (!known.contains(action)) {
        throw BadInputException.unknown("action of the spec", action, known);
      }
    }
    return new TraceValidation<>(
        spec, rules, new Limits(List.of(actions), atMost, limits.inOrder, limits.budget));
  }

  /**
   * Trusts only each node's own order, even where the true order is known. That accepts more, and
   * lets an exhaustive search merge states whose events differ only in how they interleave.
   */
  public TraceValidation<S> inAnyInterleaving() {
    return new TraceValidation<>(
        spec, rules, new Limits(limits.unlogged, limits.mostUnlogged, false, limits.budget));
  }

  /** Sets how many states the search may make before it is inconclusive. */
  public TraceValidation<S> budget(long states) {
    if (states < 1) {
      throw new BadInputException("the budget must be positive, not " + states);
    }
    return new TraceValidation<>(
        spec, rules, new Limits(limits.unlogged, limits.mostUnlogged, limits.inOrder, states));
  }

  @Override
  public Set<Part> reads() {
    return Set.of(limits.inOrder ? Part.EVENTS_IN_ORDER : Part.EVENTS_BY_NODE);
  }

  @Override
  public Finding check(Evidence evidence) {
    return check(EventLog.of(evidence.events()));
  }

  /**
   * Judges a log. One in which no event says anything about the spec is vacuous.
   *
   * @throws BadInputException if an event does not fit the record of its rule
   */
  public Finding check(EventLog log) {
    List<EventSequences.Item<S>> items = claims(log.events());
    if (items.stream().allMatch(item -> item.claim() != null && !item.claim().demandsAnything())) {
      return Finding.vacuous(
          items.isEmpty() ? "there are no events" : "no event says anything about the spec");
    }
    EventSequences<S> lanes = new EventSequences<>(items, log.inOrder() && limits.inOrder);
    long budget =
        limits.budget > 0 ? limits.budget : DEFAULT_BUDGET + ALLOWANCE_PER_EVENT * items.size();
    return new BehaviourSearch<>(parts(), lanes, limits.unlogged, limits.mostUnlogged).run(budget);
  }

  private List<EventSequences.Item<S>> claims(List<LoggedEvent> events) {
    List<EventSequences.Item<S>> items = new ArrayList<>(events.size());
    Map<String, List<Record>> heldByNode = new HashMap<>();
    for (LoggedEvent event : events) {
      Rule<S> rule = rules.get(event.type());
      Claim<S> claim = rule == null ? null : new Claim<>(event.node(), List.of(), List.of());
      if (rule instanceof Hold<S> hold) {
        heldByNode
            .computeIfAbsent(event.node(), node -> new ArrayList<>())
            .add(event.as(hold.type));
      } else if (rule instanceof Explain<S> explain) {
        List<Record> held = Objects.requireNonNullElse(heldByNode.remove(event.node()), List.of());
        claim = explain.claim.apply(event, new Claim<>(event.node(), held, List.of()));
      }
      items.add(
          new EventSequences.Item<>(
              items.size(), event, claim, claim == null || !claim.stages().isEmpty()));
    }
    return items;
  }

  private TraceValidation<S> with(String type, Rule<S> rule) {
    Map<String, Rule<S>> more = new HashMap<>(rules);
    if (more.put(type, rule) != null) {
      throw new IllegalArgumentException("there is already a rule for events of type " + type);
    }
    return new TraceValidation<>(spec, more, limits);
  }

  private Parts<S> parts() {
    return Parts.of(spec.asSystem());
  }
}
