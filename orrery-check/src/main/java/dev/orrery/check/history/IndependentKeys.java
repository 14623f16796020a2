package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises and splits the values {@code [key value]} of Jepsen's tests of independent keys. */
final class IndependentKeys {
  private IndependentKeys() {}

  /** Whether the values can be nothing but {@code [key value]}. */
  static boolean areEvident(List<Entry> entries) {
    if (entries.stream().anyMatch(entry -> entry.key() != null)) {
      return false;
    }
    return entries.stream().anyMatch(IndependentKeys::hasOnlyAKey)
        || (areAllPairs(entries)
            && (entries.stream().anyMatch(IndependentKeys::wrapsAnArgument)
                || comparesWithKeys(entries)));
  }

  /** Whether the values may be {@code [key value]}. A cas has a pair in any case. */
  static boolean arePossible(List<Entry> entries) {
    return areAllPairs(entries)
        && entries.stream().anyMatch(e -> !e.function().equals("cas") && isPair(wrapped(e)));
  }

  private static boolean areAllPairs(List<Entry> entries) {
    return entries.stream().allMatch(e -> e.key() == null && (isBare(e) || isPair(wrapped(e))));
  }

  /** A function that takes no argument has no other use for a pair. */
  private static boolean hasOnlyAKey(Entry entry) {
    String function = entry.function();
    return isPair(entry.value())
        && (function.equals("acquire")
            || function.equals("release")
            || (Entries.reads(function) && pair(entry.value(), entry).get(1) == null));
  }

  private static boolean wrapsAnArgument(Entry entry) {
    return entry.value() instanceof List<?> pair
        && (Entries.isTransaction(pair.get(1))
            || (entry.function().equals("cas")
                && isPair(pair.get(1))
                && !(pair.get(0) instanceof List)));
  }

  /** Whether a cas begins with what a write begins with, and none with a whole value. */
  private static boolean comparesWithKeys(List<Entry> entries) {
    Set<@Nullable Object> compared = new HashSet<>();
    Set<@Nullable Object> firstHalves = new HashSet<>();
    Set<@Nullable Object> wholes = new HashSet<>();
    for (Entry entry : entries) {
      if (wrapped(entry) instanceof List<?> pair) {
        boolean cas = entry.function().equals("cas");
        (cas ? compared : firstHalves).add(pair.get(0));
        wholes.add(cas ? null : pair);
      }
    }
    return compared.stream().anyMatch(firstHalves::contains)
        && compared.stream().noneMatch(wholes::contains);
  }

  private static boolean isPair(@Nullable Object value) {
    return value instanceof List<?> pair && pair.size() == 2 && !Entries.isTransaction(pair);
  }

  private static @Nullable Object wrapped(Entry entry) {
    return entry.value() == null ? entry.result() : entry.value();
  }

  /** An operation that names no key, and need not, since it says nothing. */
  private static boolean isBare(Entry entry) {
    return wrapped(entry) == null && entry.ending() != Ending.DONE;
  }

  /** Moves the key of {@code [key value]} to where it belongs. */
  static Entry unwrapped(Entry entry) {
    if (entry.key() != null) {
      throw new BadInputException(
          "the operation at " + entry.invoked() + " has a :key already; leave out --independent");
    } else if (isBare(entry) || (entry.ending() == Ending.FAILED && !isPair(entry.value()))) {
      return entry;
    }
    Object key = pair(wrapped(entry), entry).get(0);
    Object value = entry.value() == null ? null : pair(entry.value(), entry).get(1);
    Object result = entry.result();
    if (result != null && !(result instanceof Boolean)) {
      List<?> returned = pair(result, entry);
      if (!Objects.equals(key, returned.get(0))) {
        throw JepsenOps.changed("key", key, returned.get(0), entry);
      }
      result = returned.get(1);
    }
    return Entries.holding(entry, key, value, result);
  }

  private static List<?> pair(@Nullable Object value, Entry entry) {
    if (value instanceof List<?> pair && pair.size() == 2) {
      return pair;
    }
    throw new BadInputException(
        "the keys are independent, but the operation at %d has the value %s, which is not [key value]"
            .formatted(entry.invoked(), Values.text(value)));
  }
}
