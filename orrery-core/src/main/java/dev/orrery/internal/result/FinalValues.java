package dev.orrery.internal.result;

import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The values at the end of a trace, each with the step in which it last changed. */
final class FinalValues {
  private static final String REMEMBERED = "remembered";

  /** A longer value is a log, which the steps that added to it show better. */
  private static final int LONGEST_REMEMBERED = 120;

  private FinalValues() {}

  /** Those that the property read, or all if that is not known. */
  static List<Explanation.Reading> of(Trace trace) {
    Map<String, Map<String, Explanation.Value>> states = lastValues(trace);
    Map<String, List<Explanation.Value>> read = new LinkedHashMap<>();
    Collection<Trace.Read> reads = reads(trace);
    if (reads.isEmpty()) {
      reads = states.keySet().stream().map(node -> new Trace.Read(node, "")).toList();
    }
    for (Trace.Read one : reads) {
      Map<String, Explanation.Value> state = states.getOrDefault(one.node(), Map.of());
      List<Explanation.Value> values = read.computeIfAbsent(one.node(), any -> new ArrayList<>());
      if (one.field().isEmpty()) {
        state.values().stream().filter(value -> !value.text().isEmpty()).forEach(values::add);
      } else {
        values.add(
            state.getOrDefault(one.field(), new Explanation.Value(one.field(), "", "", null)));
      }
    }
    for (Trace.Remembered variable : trace.outcome().inputs().remembered()) {
      if (variable.value().length() <= LONGEST_REMEMBERED) {
        read.computeIfAbsent(REMEMBERED, any -> new ArrayList<>())
            .add(new Explanation.Value("value", variable.value(), "", null));
      }
    }
    return read.entrySet().stream()
        .filter(node -> !node.getValue().isEmpty())
        .map(node -> new Explanation.Reading(node.getKey(), node.getValue()))
        .toList();
  }

  /** What the property read, itself or through history variables. */
  static Set<Trace.Read> reads(Trace trace) {
    Set<Trace.Read> reads = new LinkedHashSet<>(trace.outcome().inputs().reads());
    trace.outcome().inputs().remembered().forEach(variable -> reads.addAll(variable.from()));
    return reads;
  }

  /**
   * A history variable holds earlier values too. For each key that one reads, this gives the step
   * of the earlier value that is most like the last, with which that most likely conflicts.
   */
  static List<Long> rememberedSteps(Trace trace) {
    List<Long> steps = new ArrayList<>();
    for (Trace.Remembered variable : trace.outcome().inputs().remembered()) {
      for (Trace.Read read : variable.from()) {
        NavigableMap<Long, String> values = valuesOf(trace, read);
        String last = values.isEmpty() ? "" : values.pollLastEntry().getValue();
        values.descendingMap().entrySet().stream()
            .max(Comparator.comparingLong(value -> Excerpt.likeness(value.getValue(), last)))
            .ifPresent(value -> steps.add(value.getKey()));
      }
    }
    return steps;
  }

  private static NavigableMap<Long, String> valuesOf(Trace trace, Trace.Read read) {
    NavigableMap<Long, String> values = new TreeMap<>();
    for (Entry entry : trace.entries()) {
      for (Entry.Change change : entry.changes()) {
        if (read.equals(new Trace.Read(change.node(), change.field()))
            && !change.after().isEmpty()) {
          values.put(entry.number(), change.after());
        }
      }
    }
    return values;
  }

  private static Map<String, Map<String, Explanation.Value>> lastValues(Trace trace) {
    Map<String, Map<String, Explanation.Value>> states = new LinkedHashMap<>();
    trace.header().nodes().forEach(node -> states.put(node, new LinkedHashMap<>()));
    for (Entry entry : trace.entries()) {
      boolean starts = entry.step() instanceof Step.Boot || entry.step() instanceof Step.Start;
      for (Entry.Change change : entry.changes()) {
        Long step = starts && change.before().isEmpty() ? null : entry.number();
        states
            .computeIfAbsent(change.node(), node -> new LinkedHashMap<>())
            .put(
                change.field(),
                new Explanation.Value(change.field(), change.after(), change.before(), step));
      }
    }
    return states;
  }
}
