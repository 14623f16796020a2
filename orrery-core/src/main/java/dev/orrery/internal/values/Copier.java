package dev.orrery.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.Untracked;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a deep copy of a state that {@link Fingerprint} accepts. It shares what cannot change, and
 * the fields marked {@link Untracked}.
 */
public final class Copier {
  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          try {
            return constructorOf(type);
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot copy a " + type.getName(), e);
          }
        }
      };

  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
  private final Context<?> context;

  private Copier(Context<?> context) {
    this.context = context;
  }

  /**
   * A copy, in which any context, disk or source of chance that the state has kept is that of this
   * context.
   */
  @SuppressWarnings("unchecked") // a copy has the class of its original, or of the same interface
  public static <T> T copy(T state, Context<?> context) {
    return (T) requireNonNull(new Copier(context).copy(state));
  }

  /** Whether an object that cannot be read is known to hold no state. */
  static boolean isInert(Object value) {
    return value.getClass() == Object.class
        || value instanceof Comparator
        || value instanceof Charset;
  }

  private @Nullable Object copy(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    Shape shape = Shape.of(value);
    Object known = shape.isImmutable() ? value : copies.get(value);
    try {
      return known != null ? known : fresh(value, shape);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot copy a " + shape.type.getName(), e);
    }
  }

  private Object fresh(Object value, Shape shape) throws ReflectiveOperationException {
    return switch (shape.kind) {
      case FIELDS, WRAPPER -> shape.isRecord ? rebuilt(value, shape) : filled(value, shape);
      case LAMBDA -> Shape.isJdk(shape.type) ? value : rebuilt(value, shape);
      case ARRAY -> array(value);
      case SEQUENCE, SET -> collection((Collection<?>) value);
      case MAP -> map((Map<?, ?>) value);
      case HOLDER -> holder(value);
      case HANDLE ->
          value instanceof Context
              ? context
              : value instanceof Disk ? context.disk() : context.random();
      case ATOM, OPAQUE -> value;
    };
  }

  private Object filled(Object original, Shape shape) throws ReflectiveOperationException {
    Object copy = noted(original, CONSTRUCTORS.get(shape.type).newInstance());
    for (Field field : shape.fields) {
      field.set(copy, copy(field.get(original)));
    }
    for (Field field : shape.untracked) {
      field.set(copy, field.get(original));
    }
    return copy;
  }

  /** The fields of records and lambdas cannot be set, so they go through their constructors. */
  private Object rebuilt(Object original, Shape shape) throws ReflectiveOperationException {
    List<@Nullable Object> arguments = new ArrayList<>();
    boolean changed = false;
    for (Field field : shape.declared) {
      Object part = field.get(original);
      Object copy = field.isAnnotationPresent(Untracked.class) ? part : copy(part);
      changed |= differ(part, copy);
      arguments.add(copy);
    }
    Object madeMeanwhile = copies.get(original);
    if (madeMeanwhile != null) {
      return madeMeanwhile;
    }
    return changed
        ? noted(original, CONSTRUCTORS.get(shape.type).newInstance(arguments.toArray()))
        : original;
  }

  private Object array(Object original) {
    int length = Array.getLength(original);
    Object copy =
        noted(original, Array.newInstance(original.getClass().getComponentType(), length));
    System.arraycopy(original, 0, copy, 0, length);
    for (int i = 0; original instanceof Object[] && i < length; i++) {
      Array.set(copy, i, copy(Array.get(original, i)));
    }
    return copy;
  }

  private Object collection(Collection<?> original) {
    boolean frozen = Containers.natureOf(original) == Containers.Nature.FROZEN;
    Collection<@Nullable Object> copy = Containers.emptyLike(original, this::copy);
    if (!frozen) {
      copies.put(original, copy);
    }
    boolean changed = false;
    for (Object item : original) {
      Object itemCopy = copy(item);
      changed |= differ(item, itemCopy);
      copy.add(itemCopy);
    }
    return !frozen ? copy : changed ? Containers.freeze(copy) : original;
  }

  private Object map(Map<?, ?> original) {
    boolean frozen = Containers.natureOf(original) == Containers.Nature.FROZEN;
    Map<@Nullable Object, @Nullable Object> copy = Containers.emptyLike(original, this::copy);
    if (!frozen) {
      copies.put(original, copy);
    }
    boolean changed = false;
    for (Map.Entry<?, ?> entry : original.entrySet()) {
      Object key = copy(entry.getKey());
      Object value = copy(entry.getValue());
      changed |= differ(entry.getKey(), key) || differ(entry.getValue(), value);
      copy.put(key, value);
    }
    return !frozen ? copy : changed ? Containers.freeze(copy) : original;
  }

  private Object holder(Object original) {
    if (original instanceof Optional<?> optional) {
      Object content = copy(optional.orElse(null));
      return differ(optional.orElse(null), content) ? Optional.ofNullable(content) : original;
    } else if (original instanceof Map.Entry<?, ?> entry) {
      return new AbstractMap.SimpleEntry<@Nullable Object, @Nullable Object>(
          copy(entry.getKey()), copy(entry.getValue()));
    } else if (original instanceof AtomicReference<?> reference) {
      AtomicReference<@Nullable Object> copy = new AtomicReference<>();
      copies.put(original, copy);
      copy.set(copy(reference.get()));
      return copy;
    }
    return noted(original, Containers.copyOfPlain(original));
  }

  private Object noted(Object original, Object copy) {
    copies.put(original, copy);
    return copy;
  }

  @SuppressWarnings("ReferenceEquality") // what was shared is the very same object
  private static boolean differ(@Nullable Object original, @Nullable Object copy) {
    return original != copy;
  }

  private static Constructor<?> constructorOf(Class<?> type) throws ReflectiveOperationException {
    if (type.isRecord() || type.isHidden()) {
      Class<?>[] parameters =
          Stream.of(Shape.ofType(type).declared).map(Field::getType).toArray(Class<?>[]::new);
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
      return constructor;
    }
    // The JDK's way for serialisation libraries to make an object without running its constructor.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
  }
}
