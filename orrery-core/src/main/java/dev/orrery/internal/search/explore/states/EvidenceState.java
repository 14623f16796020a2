package dev.orrery.internal.search.explore.states;

import dev.orrery.Context;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.internal.engine.EvidenceLog;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Copier;
import dev.orrery.internal.util.values.TypeTag;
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

/**
 * The state component that holds the history and events which checks read. Each distinct one is
 * checked once.
 */
final class EvidenceState extends StateComponent {
  @TypeTag(0xCF5E08F9BCD65C0DL)
  private record EvidenceKey(
      List<Set<EvidenceLog.Mark>> history, Map<String, List<Record>> byNode, List<Event> inOrder) {}

  private final SearchConfig config;
  private final List<EvidenceLog.Mark> marks;
  private final List<Event> events;
  private final Map<StepOutcome, EvidenceState> next = new ConcurrentHashMap<>();

  /** The failures of the checks, once a worker has run them. */
  volatile @Nullable List<Failure> failures;

  EvidenceState(SearchConfig config, List<EvidenceLog.Mark> marks, List<Event> events) {
    this.config = config;
    this.marks = marks;
    this.events = events;
  }

  /** The marks of an evidence log that a check will read. */
  static List<EvidenceLog.Mark> marksOf(EvidenceLog evidenceLog, SearchConfig config) {
    return config.evidence.contains(Check.Part.HISTORY)
        ? List.copyOf(evidenceLog.marks())
        : List.of();
  }

  /**
   * The events of an evidence log that a check will read, without the steps that would tell equal
   * ones apart.
   */
  static List<Event> eventsOf(EvidenceLog evidenceLog, SearchConfig config) {
    boolean read =
        config.evidence.contains(Check.Part.EVENTS_BY_NODE)
            || config.evidence.contains(Check.Part.EVENTS_IN_ORDER);
    return read
        ? evidenceLog.events().stream()
            .map(event -> new Event(event.node(), 0, event.value()))
            .toList()
        : List.of();
  }

  EvidenceState plus(StepOutcome outcome, ComponentTable components) {
    EvidenceState known = next.get(outcome);
    if (known == null) {
      StepOutcome.Effects effects = outcome.effects;
      known =
          components.intern(
              new EvidenceState(
                  config, join(marks, effects.marks()), join(events, effects.events())));
      next.put(outcome, known);
    }
    return known;
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    return second.isEmpty() ? first : Stream.concat(first.stream(), second.stream()).toList();
  }

  EvidenceState renamed(Context<?> context, UnaryOperator<String> rename) {
    return new EvidenceState(
        config, Copier.renamed(marks, context, rename), Copier.renamed(events, context, rename));
  }

  Evidence evidence() {
    return new Evidence(EvidenceLog.history(marks), events);
  }

  @Override
  long fingerprint(ToLongFunction<Object> hashOf) {
    Map<String, List<Record>> byNode = new HashMap<>();
    events.forEach(
        event ->
            byNode.computeIfAbsent(event.node(), node -> new ArrayList<>()).add(event.value()));
    boolean inOrder = config.evidence.contains(Check.Part.EVENTS_IN_ORDER);
    return hashOf.applyAsLong(
        new EvidenceKey(runs(), inOrder ? Map.of() : byNode, inOrder ? events : List.of()));
  }

  /**
   * Groups the marks into sets of consecutive starts or consecutive ends, whose order does not
   * change the history.
   */
  private List<Set<EvidenceLog.Mark>> runs() {
    List<Set<EvidenceLog.Mark>> runs = new ArrayList<>();
    for (int i = 0; i < marks.size(); i++) {
      if (i == 0 || (marks.get(i).ending() == null) != (marks.get(i - 1).ending() == null)) {
        runs.add(new HashSet<>());
      }
      runs.get(runs.size() - 1).add(marks.get(i));
    }
    return runs;
  }
}
