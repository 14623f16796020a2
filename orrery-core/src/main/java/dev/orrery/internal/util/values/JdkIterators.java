package dev.orrery.internal.util.values;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;

/**
 * Copies the iterators that point into a collection's private structure, which a copy of the
 * collection does not share. Such an iterator is known by how many elements it has left.
 */
final class JdkIterators {
  private static final Set<Class<?>> OWNERS =
      Set.of(
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          LinkedList.class,
          ArrayDeque.class,
          PriorityQueue.class);

  private JdkIterators() {}

  static boolean isLinked(Class<?> iterator) {
    Class<?> enclosing = iterator.getEnclosingClass();
    return enclosing != null
        && OWNERS.contains(enclosing)
        && !(enclosing == LinkedList.class && iterator.getSimpleName().startsWith("Descending"));
  }

  static Object ownerOf(Object iterator) {
    return requireNonNull(JdkViews.ownerOf(iterator));
  }

  /** How many elements it has left. One whose next step would fail has one. */
  static int remaining(Object iterator) {
    Iterator<?> twin = (Iterator<?>) JdkAccess.allocate(iterator.getClass());
    for (Field field : JdkViews.fieldsOf(iterator)) {
      JdkAccess.set(field, twin, JdkAccess.get(field, iterator));
    }
    if (JdkViews.isStale(iterator)) {
      return twin.hasNext() ? 1 : 0;
    }
    int count = 0;
    for (; twin.hasNext(); twin.next()) {
      count++;
    }
    return count;
  }

  /** Puts a blank iterator at the place in a copied collection where the original is in its own. */
  static void position(Object blank, Object original, Object copiedOwner) {
    Iterator<?> fresh =
        iteratorsOf(copiedOwner).stream()
            .filter(candidate -> candidate.getClass() == original.getClass())
            .findFirst()
            .orElseThrow();
    for (int skip = remaining(fresh) - remaining(original); skip > 0; skip--) {
      fresh.next();
    }
    for (Field field : JdkViews.fieldsOf(original)) {
      JdkAccess.set(field, blank, JdkAccess.get(field, fresh));
    }
    if (JdkViews.isStale(original)) {
      JdkViews.field(blank, "expectedModCount").ifPresent(field -> JdkAccess.set(field, blank, -1));
    }
  }

  private static List<Iterator<?>> iteratorsOf(Object owner) {
    List<Iterator<?>> all = new ArrayList<>();
    if (owner instanceof Map<?, ?> map) {
      all.addAll(
          List.of(map.keySet().iterator(), map.values().iterator(), map.entrySet().iterator()));
    } else {
      all.add(((Collection<?>) owner).iterator());
    }
    if (owner instanceof NavigableMap<?, ?> sorted) {
      all.add(sorted.navigableKeySet().descendingIterator());
    } else if (owner instanceof Deque<?> deque) {
      all.add(deque.descendingIterator());
    }
    return all;
  }
}
