package dev.orrery.check.history;

import dev.orrery.BadInputException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keywords and symbols in a history's values into text, which is what models and {@code
 * --initial} deal in. A name that the history spells in two ways, as {@code :a} and {@code "a"}, is
 * left as it is, so that the two stay different.
 */
final class Spellings {
  private final Map<String, Object> first = new HashMap<>();
  private final Set<String> clashing = new HashSet<>();

  /** Learns the names in a value. All values must be noted before any is made plain. */
  void note(@Nullable Object value) {
    if (value instanceof Long) {
      return;
    } else if (value instanceof String || value instanceof Edn.Name) {
      Object earlier = first.putIfAbsent(Edn.name(value), value);
      if (earlier != null && !earlier.equals(value)) {
        clashing.add(Edn.name(value));
      }
    } else if (value instanceof Collection<?> items) {
      items.forEach(this::note);
    } else if (value instanceof Map<?, ?> map) {
      note(map.keySet());
      note(map.values());
    } else if (value instanceof Edn.BrokenMap) {
      throw new BadInputException(Edn.BrokenMap.CAUSE);
    }
  }

  /** The value with its names as text. */
  @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Edn.Name name) {
      return clashing.contains(name.name()) ? name : name.name();
    } else if (value instanceof Edn.Items items) {
      makePlain(items);
    } else if (value instanceof Set<?> set) {
      Set<@Nullable Object> copy = new LinkedHashSet<>();
      set.forEach(item -> copy.add(plain(item)));
      return copy;
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(plain(key), plain(item)));
      return copy;
    }
    return value;
  }

  /** A copy of every list would double the memory that a history takes. */
  private void makePlain(Edn.Items items) {
    for (int i = 0; i < items.size(); i++) {
      Object item = items.get(i);
      if (item instanceof Edn.Items inner) {
        makePlain(inner);
      } else if (item != null && !(item instanceof Long)) {
        items.set(i, plain(item));
      }
    }
  }
}
