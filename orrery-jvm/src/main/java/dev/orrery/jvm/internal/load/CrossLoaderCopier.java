package dev.orrery.jvm.internal.load;

import dev.orrery.BadInputException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies values between a host and the test. Each side has its own copy of a record's or an enum's
 * class, and must not hold anything that the other can change.
 */
public final class CrossLoaderCopier {
  private static final int MAX_DEPTH = 200;

  private record Parts(List<Field> fields, Constructor<?> constructor) {}

  private static final ClassValue<Parts> RECORDS =
      new ClassValue<>() {
        @Override
        protected Parts computeValue(Class<?> type) {
          try {
            List<Field> fields = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
              fields.add(type.getDeclaredField(component.getName()));
              fields.getLast().setAccessible(true);
            }
            // A record inside a class that the test cannot load has no name to show.
            var _ = type.getSimpleName();
            Constructor<?> constructor =
                type.getDeclaredConstructor(
                    fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return new Parts(fields, constructor);
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
        }
      };

  private final ClassLoader target;
  private final boolean onlyImmutable;

  private CrossLoaderCopier(ClassLoader target, boolean onlyImmutable) {
    this.target = target;
    this.onlyImmutable = onlyImmutable;
  }

  /** A snapshot of a value, made of the classes of another loader. */
  public static @Nullable Object copy(@Nullable Object value, ClassLoader target) {
    return new CrossLoaderCopier(target, false).cross(value, 0);
  }

  /** Refuses a value that a lambda has captured if its author may take it to be shared. */
  public static void requireImmutable(@Nullable Object value, ClassLoader own) {
    new CrossLoaderCopier(own, true).cross(value, 0);
  }

  private @Nullable Object cross(@Nullable Object value, int depth) {
    if (value == null || isPlain(value)) {
      return value;
    } else if (depth > MAX_DEPTH) {
      throw new BadInputException("a value that leaves or enters a host is nested too deeply");
    } else if (onlyImmutable && isChangeable(value)) {
      throw cannotCross(value);
    }
    try {
      return switch (value) {
        case Enum<?> constant ->
            Stream.of(counterpart(constant.getDeclaringClass()).getEnumConstants())
                .filter(other -> ((Enum<?>) other).name().equals(constant.name()))
                .findAny()
                .orElseThrow();
        case Class<?> type -> counterpart(type);
        case Record record -> crossRecord(record, depth + 1);
        case Optional<?> optional -> optional.map(content -> cross(content, depth + 1));
        case SortedSet<?> set when set.comparator() == null ->
            Collections.unmodifiableNavigableSet(new TreeSet<>(crossAll(set, depth + 1)));
        case SortedMap<?, ?> map when map.comparator() == null ->
            Collections.unmodifiableNavigableMap(new TreeMap<>(crossMap(map, depth + 1)));
        case Set<?> set ->
            Collections.unmodifiableSet(new LinkedHashSet<>(crossAll(set, depth + 1)));
        case Collection<?> items -> Collections.unmodifiableList(crossAll(items, depth + 1));
        case Map<?, ?> map -> crossMap(map, depth + 1);
        default -> crossArray(value, depth + 1);
      };
    } catch (ReflectiveOperationException | NoClassDefFoundError e) {
      throw new BadInputException(
          "cannot copy a " + value.getClass().getName() + " to or from a host: " + e, e);
    }
  }

  private static boolean isPlain(Object value) {
    return value.getClass().getClassLoader() == null
        && (value instanceof String
            || value instanceof Boolean
            || value instanceof Character
            || (value instanceof Number && !value.getClass().getPackageName().contains("atomic"))
            || value instanceof TemporalAccessor
            || value instanceof TemporalAmount
            || value instanceof UUID
            || value instanceof URI
            || value instanceof Path);
  }

  private static boolean isChangeable(Object value) {
    String name = value.getClass().getName();
    return value.getClass().isArray()
        || ((value instanceof Collection || value instanceof Map)
            && !name.startsWith("java.util.ImmutableCollections$")
            && !name.startsWith("java.util.Collections$Unmodifiable")
            && !name.startsWith("java.util.Collections$Empty"));
  }

  private Class<?> counterpart(Class<?> type) throws ClassNotFoundException {
    return type.getClassLoader() == null ? type : Class.forName(type.getName(), false, target);
  }

  private Object crossRecord(Record record, int depth) throws ReflectiveOperationException {
    List<@Nullable Object> components = new ArrayList<>();
    for (Field field : RECORDS.get(record.getClass()).fields()) {
      Object copy = cross(field.get(record), depth);
      if ((copy instanceof Collection || copy instanceof Map)
          && !field.getType().isInstance(copy)) {
        throw new BadInputException(
            "a "
                + record.getClass().getTypeName()
                + " cannot enter or leave a host; declare its collections as List, Set or Map, or"
                + " as SortedSet or SortedMap in their natural order");
      }
      components.add(copy);
    }
    return RECORDS
        .get(counterpart(record.getClass()))
        .constructor()
        .newInstance(components.toArray());
  }

  private List<@Nullable Object> crossAll(Collection<?> items, int depth) {
    List<@Nullable Object> copies = new ArrayList<>(items.size());
    for (Object item : items) {
      copies.add(cross(item, depth));
    }
    return copies;
  }

  private Map<@Nullable Object, @Nullable Object> crossMap(Map<?, ?> map, int depth) {
    Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
    map.forEach((key, value) -> copy.put(cross(key, depth), cross(value, depth)));
    return Collections.unmodifiableMap(copy);
  }

  private Object crossArray(Object array, int depth) throws ClassNotFoundException {
    if (!array.getClass().isArray()) {
      throw cannotCross(array);
    }
    int length = Array.getLength(array);
    Object copy = Array.newInstance(counterpart(array.getClass().getComponentType()), length);
    for (int i = 0; i < length; i++) {
      Array.set(copy, i, cross(Array.get(array, i), depth));
    }
    return copy;
  }

  private BadInputException cannotCross(Object value) {
    String type = value.getClass().getTypeName();
    return new BadInputException(
        onlyImmutable
            ? "a host's lambda may capture only immutable values, and this one captures a "
                + type
                + ". Name other hosts by strings, and show results with ThisHost.publish."
            : "a "
                + type
                + " cannot enter or leave a host; use records, enums, collections and plain"
                + " values");
  }
}
