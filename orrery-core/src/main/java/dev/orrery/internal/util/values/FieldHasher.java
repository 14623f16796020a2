package dev.orrery.internal.util.values;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

/**
 * A compiled hash of the fields of one class, as a single method handle, for {@link Hasher}. The
 * JVM turns that into plain loads, where reflection pays for a call and a box with each field.
 */
final class FieldHasher {
  /** Takes a hasher, the object and the depth. */
  private final MethodHandle handle;

  private FieldHasher(MethodHandle handle) {
    this.handle = handle;
  }

  static FieldHasher of(Shape shape) {
    try {
      MethodHandle fold =
          MethodHandles.lookup()
              .findStatic(Mix.class, "fold", methodType(long.class, long.class, long.class));
      MethodHandle hash =
          MethodHandles.dropArguments(
              MethodHandles.constant(long.class, shape.nameHash()),
              0,
              Hasher.class,
              Object.class,
              int.class);
      for (Field field : shape.fields) {
        if (!field.isSynthetic()) {
          hash =
              MethodHandles.foldArguments(
                  MethodHandles.collectArguments(fold, 1, part(field)), hash);
        }
      }
      return new FieldHasher(hash);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot read the fields of " + shape.type.getName(), e);
    }
  }

  private static MethodHandle part(Field field) throws ReflectiveOperationException {
    MethodHandle getter = MethodHandles.lookup().unreflectGetter(field);
    if (field.getType() == int.class || field.getType() == long.class) {
      MethodHandle number = getter.asType(methodType(long.class, Object.class));
      return MethodHandles.dropArguments(
          MethodHandles.dropArguments(number, 1, int.class), 0, Hasher.class);
    }
    MethodHandle any =
        MethodHandles.lookup()
            .findVirtual(Hasher.class, "hash", methodType(long.class, Object.class, int.class));
    return MethodHandles.filterArguments(
        any, 1, getter.asType(methodType(Object.class, Object.class)));
  }

  long hash(Hasher hasher, Object value, int depth) {
    try {
      return (long) handle.invokeExact(hasher, value, depth);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
