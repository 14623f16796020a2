package dev.orrery.internal.states;

import dev.orrery.internal.world.Properties;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The values of the history variables. */
final class Memories extends Item {
  private record Identity(List<Object> values) {}

  final List<Object> values;

  Memories(Properties properties) {
    this.values = properties.memories.stream().<Object>map(Supplier::get).toList();
  }

  Memories(List<Object> values) {
    this.values = values;
  }

  @Override
  long fingerprint(ToLongFunction<Object> printOf) {
    return printOf.applyAsLong(new Identity(values));
  }
}
