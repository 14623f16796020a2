package dev.orrery.internal.util.values;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hash of the plain values that some objects can reach, kept apart by the field that holds them,
 * so that a difference between two runs can be named. Order within a collection does not count.
 *
 * <p>Fields marked {@link dev.orrery.Untracked}, loggers, threads and the engine's objects are left
 * out. No code of the objects is run, other than that of the JDK's collections.
 */
public final class FieldDigests {
  private static final int MAX_VALUES = 100_000;
  private static final int MAX_DEPTH = 100;

  /** Told of each plain value, and the field that holds it. */
  public interface Visitor {
    void visit(String field, Object value);
  }

  private final Predicate<Class<?>> isOwn;
  private final Visitor visitor;
  private final Map<String, Long> digests = new LinkedHashMap<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private int size;

  /**
   * Creates an empty one.
   *
   * @param isOwn whether a class is the user's. In the fields of any other only times count, since
   *     a library may cache an identity hash
   */
  public FieldDigests(Predicate<Class<?>> isOwn, Visitor visitor) {
    this.isOwn = isOwn;
    this.visitor = visitor;
  }

  /** One hash of all that a value reaches, or empty if that is too much to look at. */
  public static OptionalLong of(@Nullable Object value) {
    FieldDigests all = new FieldDigests(type -> true, (field, plain) -> {});
    all.add("", value);
    return all.isComplete()
        ? OptionalLong.of(all.digests.values().stream().mapToLong(Long::longValue).sum())
        : OptionalLong.empty();
  }

  /** Adds a value, under a name for what no field holds. */
  public void add(String name, @Nullable Object value) {
    try {
      add(name, true, value, 0);
    } catch (RuntimeException e) {
      // A collection changed as it was read, or is backed by code that cannot run here.
      size = MAX_VALUES + 1;
    }
  }

  /** The first field whose values differ from those in another, if both saw all that there is. */
  public Optional<String> firstDifference(FieldDigests other) {
    return isComplete() && other.isComplete()
        ? Stream.concat(digests.keySet().stream(), other.digests.keySet().stream())
            .filter(field -> !Objects.equals(digests.get(field), other.digests.get(field)))
            .findFirst()
        : Optional.empty();
  }

  private boolean isComplete() {
    return size <= MAX_VALUES;
  }

  private void add(String field, boolean own, @Nullable Object value, int depth) {
    if (value == null
        || depth > MAX_DEPTH
        || ++size > MAX_VALUES
        || ContentDigest.isHarmless(value)) {
      return;
    }
    Object plain = plain(value);
    if (plain != null) {
      visitor.visit(field, plain);
      // A clock shows its identity, and no value.
      if ((own && !(plain instanceof InstantSource))
          || plain instanceof Long
          || plain instanceof Temporal) {
        digests.merge(field, Mix.text(plain.toString()), Long::sum);
      }
    } else if (value.getClass().isRecord() || seen.add(value)) {
      addParts(field, own, value, depth + 1);
    }
  }

  private void addParts(String field, boolean own, Object value, int depth) {
    Class<?> type = value.getClass();
    if (type.isArray()) {
      for (int i = 0; i < Array.getLength(value) && isComplete(); i++) {
        add(field, own, Array.get(value, i), depth);
      }
    } else if (type.isHidden() || !Shape.isJdk(type)) {
      for (Field part : Shape.instanceFields(type)) {
        if (!Shape.isUntracked(part)
            && !part.getName().startsWith("orrery$")
            && part.trySetAccessible()) {
          Class<?> owner = part.getDeclaringClass();
          add(
              type.isHidden() ? field : nameOf(part),
              type.isHidden() ? own : isOwn.test(owner),
              Shape.read(part, value),
              depth);
        }
      }
    } else {
      contents(value).forEach(item -> add(field, own, item, depth));
    }
  }

  /** A field as a reader knows it, such as {@code Store.table}. */
  public static String nameOf(Field field) {
    String owner = field.getDeclaringClass().getName();
    return owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "." + field.getName();
  }

  /** What stands for a value that has no parts, or null if it has. */
  @SuppressWarnings("JavaUtilDate") // toInstant is not supported by java.sql.Date
  private static @Nullable Object plain(Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (!Shape.isJdk(value.getClass())) {
      return null;
    } else if (value instanceof AtomicLong atomic) {
      return atomic.get();
    } else if (value instanceof Date date) {
      return Instant.ofEpochMilli(date.getTime());
    } else if (value instanceof byte[] bytes) {
      return Arrays.hashCode(bytes);
    }
    boolean describesItself =
        value instanceof Number
            || value instanceof CharSequence
            || value instanceof Boolean
            || value instanceof Character
            || value instanceof AtomicBoolean
            || value instanceof Temporal
            || value instanceof Duration
            || value instanceof UUID
            || value instanceof InstantSource;
    return describesItself && !value.getClass().isHidden() ? value : null;
  }

  private static List<@Nullable Object> contents(Object value) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (value instanceof Collection<?> items) {
      parts.addAll(items);
    } else if (value instanceof Map<?, ?> map) {
      parts.addAll(map.keySet());
      parts.addAll(map.values());
    } else if (value instanceof Optional<?> optional) {
      parts.add(optional.orElse(null));
    } else if (value instanceof AtomicReference<?> reference) {
      parts.add(reference.get());
    } else if (value instanceof CountDownLatch latch) {
      parts.add(latch.getCount());
    }
    return parts;
  }
}
