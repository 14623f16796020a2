package dev.orrery.check.history;

import dev.orrery.BadInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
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
    if (value instanceof String || value instanceof Edn.Name) {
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
    } else if (value instanceof List<?> list) {
      return plainList(list);
    } else if (value instanceof Set<?> set) {
      return new LinkedHashSet<@Nullable Object>(plainList(new ArrayList<>(set)));
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(plain(key), plain(item)));
      return copy;
    }
    return value;
  }

  /** Most lists hold only numbers, and are not copied. */
  private List<?> plainList(List<?> list) {
    List<@Nullable Object> copy = null;
    for (int i = 0; i < list.size(); i++) {
      Object item = list.get(i);
      if (item != null && !(item instanceof Number)) {
        copy = copy == null ? new ArrayList<>(list) : copy;
        copy.set(i, plain(item));
      }
    }
    return copy == null ? list : copy;
  }
}
