package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.PropertyMonitor;
import dev.orrery.internal.util.values.TypeTag;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The state component that holds the values of the history variables. */
final class HistoryValues extends StateComponent {
  @TypeTag(0xEEBD5E8C711EE9CAL)
  private record HistoryKey(List<Object> values) {}

  final List<Object> values;

  HistoryValues(PropertyMonitor properties) {
    this.values = properties.memories().stream().<Object>map(Supplier::get).toList();
  }

  HistoryValues(List<Object> values) {
    this.values = values;
  }

  @Override
  long fingerprint(ToLongFunction<Object> hashOf) {
    return hashOf.applyAsLong(new HistoryKey(values));
  }
}
