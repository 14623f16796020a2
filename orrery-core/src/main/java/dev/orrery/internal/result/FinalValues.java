package dev.orrery.internal.result;

import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values at the end of a trace, each with the step in which it last changed. */
final class FinalValues {
  private FinalValues() {}

  /** Those that the property read, or all if that is not known. */
  static List<Explanation.Reading> of(Trace trace) {
    Map<String, Map<String, Explanation.Value>> states = lastValues(trace);
    Map<String, List<Explanation.Value>> read = new LinkedHashMap<>();
    List<Trace.Read> reads = trace.outcome().inputs().reads();
    if (reads.isEmpty()) {
      reads = states.keySet().stream().map(node -> new Trace.Read(node, "")).toList();
    }
    for (Trace.Read one : reads) {
      Map<String, Explanation.Value> state = states.getOrDefault(one.node(), Map.of());
      List<Explanation.Value> values = read.computeIfAbsent(one.node(), any -> new ArrayList<>());
      if (one.field().isEmpty()) {
        state.values().stream().filter(value -> !value.text().isEmpty()).forEach(values::add);
      } else {
        values.add(state.getOrDefault(one.field(), new Explanation.Value(one.field(), "", null)));
      }
    }
    return read.entrySet().stream()
        .filter(node -> !node.getValue().isEmpty())
        .map(node -> new Explanation.Reading(node.getKey(), node.getValue()))
        .toList();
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
            .put(change.field(), new Explanation.Value(change.field(), change.after(), step));
      }
    }
    return states;
  }
}
