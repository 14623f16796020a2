package dev.orrery.internal.search.random;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Notices;
import dev.orrery.internal.engine.PropertyMonitor;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Requirements;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** The counts and coverage of some runs. Tallies add up to the same whole in any order. */
public final class Tally {
  private static final int MOST_NOTICED = 10;

  public long runs;
  public long events;

  /** The sum of a hash of each run's number and steps. */
  public long hash;

  public final SortedMap<String, Long> faults = new TreeMap<>();

  /** In how many runs each {@code sometimes} was reached. */
  public final SortedMap<String, Long> reached = new TreeMap<>();

  /** In how many runs each check had something to check, and passed. */
  public final SortedMap<String, Long> checked = new TreeMap<>();

  /** How often each action was taken. */
  public final SortedMap<String, Long> actions = new TreeMap<>();

  /** Why a check gave up, for each that ever did. */
  final SortedMap<String, String> gaveUp = new TreeMap<>();

  /** Why a check had nothing to judge, for each that ever had none. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  final SortedMap<String, String> vacuous = new TreeMap<>();

  /** In how many runs each likely mistake was seen. Only the first few by name are kept. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  final SortedMap<String, Long> noticed = new TreeMap<>();

  /** What must happen in some run, and whether it has. */
  @JsonSetter(nulls = Nulls.FAIL)
  public final Requirements requirements = new Requirements();

  /** Whether any run {@link Simulator#hasWorked did anything}. */
  boolean worked;

  public void add(long run, PlannedRun.Outcome outcome) {
    Simulator simulator = outcome.simulator();
    runs++;
    worked = worked || simulator.hasWorked();
    events += simulator.steps();
    hash += Mix.of(simulator.hash(), run);
    addAll(faults, simulator.faultCounts());
    simulator
        .properties
        .reached()
        .forEach((name, was) -> reached.merge(name, was ? 1L : 0L, Long::sum));
    simulator.world.actions.forEach(
        action -> actions.merge(action.name, (long) action.taken(), Long::sum));
    simulator.noticed().forEach(what -> notice(what, 1));
    outcome.findings().forEach(this::add);
    requirements.add(simulator.requirements);
    simulator
        .properties
        .livenessProperties()
        .forEach(property -> addCause(property, simulator.properties));
  }

  private void addCause(PropertyMonitor.Liveness property, PropertyMonitor properties) {
    if (properties.neverCaused().contains(property)) {
      requirements.miss(
          "cause of " + property.name(),
          "the cause of '"
              + property.name()
              + "' never holds, so nothing was asked of its effect. Add the action or fault that"
              + " brings it about");
    } else if (property.cause() != null) {
      requirements.meet("cause of " + property.name());
    }
  }

  private void add(String check, Finding finding) {
    checked.merge(check, finding.kind() == Finding.Kind.PASSED ? 1L : 0L, Long::sum);
    if (finding.kind() == Finding.Kind.INCONCLUSIVE) {
      note(gaveUp, check, finding.reason());
    } else if (finding.kind() == Finding.Kind.VACUOUS) {
      note(vacuous, check, finding.reason());
    }
  }

  public void add(Tally other) {
    runs += other.runs;
    worked |= other.worked;
    events += other.events;
    hash += other.hash;
    addAll(faults, other.faults);
    addAll(reached, other.reached);
    addAll(checked, other.checked);
    addAll(actions, other.actions);
    requirements.add(other.requirements);
    other.gaveUp.forEach((check, reason) -> note(gaveUp, check, reason));
    other.vacuous.forEach((check, reason) -> note(vacuous, check, reason));
    other.noticed.forEach(this::notice);
  }

  /** Why a whole search that made these runs is no pass though none failed, or nothing if it is. */
  public String doubt(Declarations world) {
    if (world.nodes.isEmpty()) {
      return "the world has no node and no host. A test of threads takes no World parameter";
    }
    List<String> doubts = new ArrayList<>(requirements.unmet(runs));
    if (!overdue(world).isEmpty()) {
      doubts.add(
          "never reached in "
              + Text.count(runs, "run")
              + ": "
              + String.join("; ", overdue(world))
              + "\n"
              + "Make more runs, or allow the faults and actions that lead there. If it is rare,"
              + " world.reachWithin says how many runs it may take");
    }
    return doubt().isEmpty() ? String.join("\n", doubts) : doubt();
  }

  /**
   * The same for runs that are only part of a search, whose other parts may do what they did not.
   */
  public String doubt() {
    if (runs == 0) {
      return "no run was made";
    } else if (!worked) {
      return "nothing happened in any run: no node sent a message, set a timer or took an action";
    } else if (!gaveUp.isEmpty()) {
      return "the check '" + gaveUp.firstKey() + "' gave up: " + gaveUp.get(gaveUp.firstKey());
    }
    return zeros(checked).stream().findFirst().map(this::nothingChecked).orElse("");
  }

  private String nothingChecked(String check) {
    String reason = vacuous.getOrDefault(check, "");
    return "the check '"
        + check
        + "' had nothing to check in any run"
        + (reason.isEmpty() ? "" : ": " + reason);
  }

  /** The {@code sometimes} properties that so many runs should have reached, and none did. */
  public List<String> overdue(Declarations world) {
    return runs >= world.reachWithin() ? zeros(reached) : List.of();
  }

  /** The faults that struck and the properties that held, a line for each. */
  public List<Section.Fact> coverage(PropertyMonitor properties) {
    return coverage(invariants(properties));
  }

  public static List<String> invariants(PropertyMonitor properties) {
    List<String> names = new ArrayList<>();
    properties.alwaysProperties().forEach(property -> names.add(property.name()));
    properties.livenessProperties().forEach(property -> names.add(property.name()));
    return names;
  }

  public List<Section.Fact> coverage(List<String> held) {
    List<Section.Fact> facts = new ArrayList<>();
    facts.add(new Section.Fact("faults", faults.isEmpty() ? "none" : counts(faults)));
    if (!actions.isEmpty()) {
      facts.add(new Section.Fact("actions", counts(actions)));
    }
    held.forEach(name -> facts.add(new Section.Fact("held", name)));
    checked.forEach((name, runs) -> facts.add(inRuns("checked", name, runs)));
    reached.forEach(
        (name, runs) ->
            facts.add(runs == 0 ? new Section.Fact("NEVER", name) : inRuns("reached", name, runs)));
    noticed.forEach((what, runs) -> facts.add(inRuns("noticed", what, runs)));
    requirements.perhapsUnlucky(runs).forEach(what -> facts.add(new Section.Fact("noticed", what)));
    return facts;
  }

  private static Section.Fact inRuns(String label, String what, long runs) {
    String first = Notices.firstLine(what);
    return new Section.Fact(
        label, first + ", in " + Text.count(runs, "run") + what.substring(first.length()));
  }

  private static List<String> zeros(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .filter(count -> count.getValue() == 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static String counts(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> Text.count(count.getValue()) + " " + count.getKey())
        .collect(Collectors.joining(", "));
  }

  private void notice(String what, long runs) {
    String known = Notices.sameAs(what, noticed.keySet());
    long total = runs + Objects.requireNonNullElse(noticed.remove(known), 0L);
    noticed.put(Notices.fuller(known, what), total);
    if (noticed.size() > MOST_NOTICED) {
      noticed.remove(noticed.lastKey());
    }
  }

  /** Keeps the least reason, so that the order of the runs does not matter. */
  private static void note(Map<String, String> reasons, String check, String reason) {
    reasons.merge(check, reason, BinaryOperator.minBy(Comparator.<String>naturalOrder()));
  }

  private static void addAll(Map<String, Long> into, Map<String, Long> from) {
    from.forEach((name, count) -> into.merge(name, count, Long::sum));
  }
}
