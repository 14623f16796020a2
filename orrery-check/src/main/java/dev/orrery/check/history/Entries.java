package dev.orrery.check.history;

import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies of a history's entries with some parts changed, and tests of their shape. */
final class Entries {
  private static final Set<String> READING = Set.of("read", "get", "dequeue");
  private static final Set<String> WRITING =
      Set.of("w", "write", "append", "add", "transfer", "send");

  private Entries() {}

  static Entry during(Entry e, long invoked, long ended) {
    return new Entry(
        e.process(), e.function(), e.key(), e.value(), e.ending(), e.result(), invoked, ended);
  }

  static Entry ending(Entry e, Ending ending, @Nullable Object result) {
    return new Entry(
        e.process(), e.function(), e.key(), e.value(), ending, result, e.invoked(), e.ended());
  }

  static Entry holding(
      Entry e, @Nullable Object key, @Nullable Object value, @Nullable Object result) {
    return new Entry(
        e.process(), e.function(), key, value, e.ending(), result, e.invoked(), e.ended());
  }

  /** Whether the function takes nothing and returns what it found. */
  static boolean reads(String function) {
    return READING.contains(function);
  }

  /** Whether an operation of a transactional or other standard workload attempts no read. */
  static boolean onlyWrites(Entry entry) {
    return (entry.value() instanceof List<?> accesses && isTransaction(accesses))
        ? accesses.stream().allMatch(item -> WRITING.contains(Edn.name(((List<?>) item).get(0))))
        : WRITING.contains(entry.function());
  }

  /** Whether the value is a list of accesses such as {@code [:read :x 1]}. */
  static boolean isTransaction(@Nullable Object value) {
    if (!(value instanceof List<?> accesses) || accesses.isEmpty()) {
      return false;
    }
    for (Object item : accesses) {
      if (!(item instanceof List<?> access)
          || access.size() != 3
          || !(access.get(0) instanceof String || access.get(0) instanceof Edn.Name)) {
        return false;
      }
    }
    return true;
  }
}
