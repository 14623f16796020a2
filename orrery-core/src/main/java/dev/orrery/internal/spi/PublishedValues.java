package dev.orrery.internal.spi;

import dev.orrery.internal.util.values.Shape;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The values that one host shows to properties, over all its lives in a run. A value that is
 * replaced within a step is still shown, in a round of its own at the end of that step.
 */
public final class PublishedValues {
  private record Update(String key, @Nullable Object value) {}

  private final SortedMap<String, Object> visible = new TreeMap<>();
  private final Deque<Update> pending = new ArrayDeque<>();

  // What it takes to tell whether the properties and the host speak of the same things.
  public final Set<String> asked = new HashSet<>();
  public final Set<String> published = new HashSet<>();
  public final Set<String> comparedWithOwnType = new HashSet<>();
  public final Map<String, String> comparedWithOtherType = new HashMap<>();

  /** What a property sees under a key. */
  public @Nullable Object get(String key) {
    asked.add(key);
    return visible.get(key);
  }

  /** Notes that a property has compared the value under a key with another. */
  public void compared(String key, Object expected) {
    Object actual = visible.get(key);
    if (actual != null && mayEqual(actual, expected)) {
      comparedWithOwnType.add(key);
    } else if (actual != null && !comparedWithOtherType.containsKey(key)) {
      comparedWithOtherType.put(
          key,
          "is published as "
              + Shape.of(actual).name()
              + ", and can never equal the "
              + Shape.of(expected).name()
              + " "
              + Text.of(expected));
    }
  }

  /** Whether a property has asked for a key that has not been published in this run. */
  public boolean isAwaited(String key) {
    return asked.contains(key) && !published.contains(key);
  }

  /** All that properties see. */
  public Map<String, Object> all() {
    return Collections.unmodifiableMap(visible);
  }

  /** Removes every value, as a host starts. */
  public void clear() {
    visible.clear();
  }

  public void publish(String key, @Nullable Object value) {
    published.add(key);
    pending.add(new Update(key, value));
  }

  /** Shows the next updates, up to one that would replace a value which nobody has seen yet. */
  public void showNextRound() {
    Set<String> unseen = new HashSet<>();
    for (Update next = pending.peek(); next != null; next = pending.peek()) {
      if (!Objects.equals(visible.get(next.key), next.value) && !unseen.add(next.key)) {
        return;
      }
      Update update = pending.remove();
      visible.compute(update.key, (key, old) -> update.value);
    }
  }

  public boolean hasPending() {
    return !pending.isEmpty();
  }

  private static boolean mayEqual(Object a, Object b) {
    return !(isScalar(a) || isScalar(b)) || typeOf(a) == typeOf(b);
  }

  private static boolean isScalar(Object value) {
    return value instanceof String
        || value instanceof Boolean
        || value instanceof Character
        || value instanceof Number
        || value instanceof Enum<?>;
  }

  private static Class<?> typeOf(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }
}
