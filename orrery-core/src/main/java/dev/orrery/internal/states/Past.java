package dev.orrery.internal.states;

import dev.orrery.Context;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.internal.values.Copier;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Journal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The evidence so far, as far as some check reads it. Each distinct one is checked once. */
final class Past extends Item {
  private record Identity(
      List<Set<Journal.Mark>> history, Map<String, List<Record>> byNode, List<Event> inOrder) {}

  private final Scope scope;
  private final List<Journal.Mark> marks;
  private final List<Event> events;
  private final Map<Outcome, Past> next = new ConcurrentHashMap<>();

  /** The failures of the checks, once a worker has run them. */
  volatile @Nullable List<Failure> failures;

  Past(Scope scope, List<Journal.Mark> marks, List<Event> events) {
    this.scope = scope;
    this.marks = marks;
    this.events = events;
  }

  /** The marks of a journal that a check will read. */
  static List<Journal.Mark> marksOf(Journal journal, Scope scope) {
    return scope.evidence.contains(Check.Part.HISTORY) ? List.copyOf(journal.marks) : List.of();
  }

  /**
   * The events of a journal that a check will read, without the steps that would tell equal ones
   * apart.
   */
  static List<Event> eventsOf(Journal journal, Scope scope) {
    boolean read =
        scope.evidence.contains(Check.Part.EVENTS_BY_NODE)
            || scope.evidence.contains(Check.Part.EVENTS_IN_ORDER);
    return read
        ? journal.events.stream().map(event -> new Event(event.node(), 0, event.value())).toList()
        : List.of();
  }

  Past plus(Outcome outcome, Items items) {
    Past known = next.get(outcome);
    if (known == null) {
      Outcome.Effects effects = outcome.effects;
      known =
          items.intern(
              new Past(scope, join(marks, effects.marks()), join(events, effects.events())));
      next.put(outcome, known);
    }
    return known;
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    return second.isEmpty() ? first : Stream.concat(first.stream(), second.stream()).toList();
  }

  Past renamed(Context<?> context, UnaryOperator<String> rename) {
    return new Past(
        scope, Copier.renamed(marks, context, rename), Copier.renamed(events, context, rename));
  }

  Evidence evidence() {
    return new Evidence(Journal.history(marks), events);
  }

  @Override
  long fingerprint(ToLongFunction<Object> printOf) {
    Map<String, List<Record>> byNode = new HashMap<>();
    events.forEach(
        event ->
            byNode.computeIfAbsent(event.node(), node -> new ArrayList<>()).add(event.value()));
    boolean inOrder = scope.evidence.contains(Check.Part.EVENTS_IN_ORDER);
    return printOf.applyAsLong(
        new Identity(runs(), inOrder ? Map.of() : byNode, inOrder ? events : List.of()));
  }

  /**
   * Starts with no end between them can change places without changing a history, and so can ends.
   */
  private List<Set<Journal.Mark>> runs() {
    List<Set<Journal.Mark>> runs = new ArrayList<>();
    for (int i = 0; i < marks.size(); i++) {
      if (i == 0 || (marks.get(i).ending() == null) != (marks.get(i - 1).ending() == null)) {
        runs.add(new HashSet<>());
      }
      runs.get(runs.size() - 1).add(marks.get(i));
    }
    return runs;
  }
}
