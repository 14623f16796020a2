package dev.orrery.internal.util.values;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Classifies and creates the JDK's collections and holders, which are copied through their public
 * methods.
 */
final class JdkContainers {
  /** How a class of collection or map behaves. */
  enum Mutability {
    MUTABLE,
    UNMODIFIABLE,
    UNKNOWN
  }

  private static final Set<Class<?>> MUTABLE =
      Set.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          PriorityQueue.class,
          HashSet.class,
          LinkedHashSet.class,
          TreeSet.class,
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          EnumMap.class,
          ConcurrentHashMap.class,
          ConcurrentLinkedQueue.class,
          CopyOnWriteArrayList.class);

  private static final List<String> UNMODIFIABLE =
      List.of(
          "java.util.ImmutableCollections$",
          "java.util.Collections$Unmodifiable",
          "java.util.Collections$Empty",
          "java.util.Collections$Singleton",
          "java.util.Collections$CopiesList",
          "dev.orrery.internal.engine.NodeState$");

  private static final ClassValue<Mutability> MUTABILITY =
      new ClassValue<>() {
        @Override
        protected Mutability computeValue(Class<?> type) {
          if (MUTABLE.contains(type) || EnumSet.class.isAssignableFrom(type)) {
            return Mutability.MUTABLE;
          }
          return UNMODIFIABLE.stream().anyMatch(type.getName()::startsWith)
              ? Mutability.UNMODIFIABLE
              : Mutability.UNKNOWN;
        }
      };

  private JdkContainers() {}

  static Mutability mutabilityOf(Object container) {
    return mutabilityOfType(container.getClass());
  }

  static Mutability mutabilityOfType(Class<?> type) {
    return MUTABILITY.get(type);
  }

  /** Whether adding to a collection or map calls a comparator of the user's. */
  static boolean hasComparator(Object container) {
    return (container instanceof SortedSet<?> set && set.comparator() != null)
        || (container instanceof SortedMap<?, ?> map && map.comparator() != null)
        || (container instanceof PriorityQueue<?> queue && queue.comparator() != null);
  }

  /** Whether a set or map keeps an order that its content does not decide. */
  static boolean keepsOrder(Object container) {
    boolean wrapper =
        container.getClass().getName().startsWith("java.util.Collections$Unmodifiable");
    return container instanceof LinkedHashSet
        || container instanceof LinkedHashMap
        || (wrapper && !(container instanceof SortedSet || container instanceof SortedMap));
  }

  /** An empty collection of the same class, or a mutable one in place of an unmodifiable one. */
  @SuppressWarnings({
    "unchecked",
    "JdkObsolete"
  }) // it holds what the original held, and is of the user's class
  static Collection<@Nullable Object> emptyLike(
      Collection<?> original, UnaryOperator<@Nullable Object> copy) {
    if (original instanceof SortedSet<?> sorted) {
      return new TreeSet<>((Comparator<@Nullable Object>) copy.apply(sorted.comparator()));
    } else if (original instanceof PriorityQueue<?> queue) {
      return new PriorityQueue<>((Comparator<@Nullable Object>) copy.apply(queue.comparator()));
    } else if (original instanceof EnumSet<?> constants) {
      Collection<?> empty = constants.clone();
      empty.clear();
      return (Collection<@Nullable Object>) empty;
    } else if (original instanceof Set) {
      return keepsOrder(original) ? new LinkedHashSet<>() : new HashSet<>();
    } else if (original instanceof LinkedList) {
      return new LinkedList<>();
    } else if (original instanceof ArrayDeque) {
      return new ArrayDeque<>();
    } else if (original instanceof ConcurrentLinkedQueue) {
      return new ConcurrentLinkedQueue<>();
    }
    return original instanceof CopyOnWriteArrayList
        ? new CopyOnWriteArrayList<>()
        : new ArrayList<>();
  }

  /** An empty map of the same class, or a mutable one in place of an unmodifiable one. */
  @SuppressWarnings("unchecked") // it holds what the original held
  static Map<@Nullable Object, @Nullable Object> emptyLike(
      Map<?, ?> original, UnaryOperator<@Nullable Object> copy) {
    Map<?, ?> empty;
    if (original instanceof SortedMap<?, ?> sorted) {
      empty = new TreeMap<>((Comparator<@Nullable Object>) copy.apply(sorted.comparator()));
    } else if (original instanceof EnumMap<?, ?> byConstant) {
      empty = byConstant.clone();
    } else if (original instanceof LinkedHashMap<?, ?> linked) {
      // Only a clone keeps the choice between the order of insertion and that of access.
      empty = (Map<?, ?>) linked.clone();
    } else if (original instanceof ConcurrentHashMap) {
      empty = new ConcurrentHashMap<>();
    } else {
      empty = keepsOrder(original) ? new LinkedHashMap<>() : new HashMap<>();
    }
    empty.clear();
    return (Map<@Nullable Object, @Nullable Object>) empty;
  }

  /** Makes a filled copy unmodifiable again. */
  static Object unmodifiable(Object mutable) {
    if (mutable instanceof NavigableMap<?, ?> sorted) {
      return Collections.unmodifiableNavigableMap(sorted);
    } else if (mutable instanceof Map<?, ?> map) {
      return keepsOrder(map) ? Collections.unmodifiableMap(map) : Map.copyOf(map);
    } else if (mutable instanceof NavigableSet<?> sorted) {
      return Collections.unmodifiableNavigableSet(sorted);
    } else if (mutable instanceof Set<?> set) {
      return keepsOrder(set) ? Collections.unmodifiableSet(set) : Set.copyOf(set);
    }
    return ((List<?>) mutable).stream().toList();
  }

  /** A copy of a holder that holds no other object. */
  @SuppressWarnings("UnnecessaryStringBuilder") // the builder is the point
  static Object copyOfPlain(Object holder) {
    if (holder instanceof AtomicInteger number) {
      return new AtomicInteger(number.get());
    } else if (holder instanceof AtomicLong number) {
      return new AtomicLong(number.get());
    } else if (holder instanceof AtomicBoolean flag) {
      return new AtomicBoolean(flag.get());
    } else if (holder instanceof BitSet bits) {
      return bits.clone();
    } else if (holder instanceof ByteBuffer buffer) {
      return ByteBuffer.wrap(allBytes(buffer))
          .order(buffer.order())
          .limit(buffer.limit())
          .position(buffer.position());
    } else if (holder instanceof ByteArrayOutputStream bytes) {
      ByteArrayOutputStream copy = new ByteArrayOutputStream();
      copy.writeBytes(bytes.toByteArray());
      return copy;
    }
    return new StringBuilder((StringBuilder) holder);
  }

  static byte[] allBytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.capacity()];
    buffer.duplicate().clear().get(bytes);
    return bytes;
  }
}
