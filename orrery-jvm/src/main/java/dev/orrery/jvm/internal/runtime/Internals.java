package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Reaches members of the JDK that are not public. Failing to find one is a bug here. */
public final class Internals {
  public static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private static final Map<String, Executable> MEMBERS = new ConcurrentHashMap<>();

  private Internals() {}

  /** A class of the JDK. */
  public static Class<?> type(String name) {
    try {
      return Class.forName(name, true, ClassLoader.getPlatformClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Calls the constructor that takes these arguments. */
  public static Object create(String type, @Nullable Object... arguments) {
    return requireNonNull(call(type, "<init>", null, arguments));
  }

  /** Calls the method of this name that takes these arguments, and throws what it throws. */
  public static @Nullable Object call(
      String type, String name, @Nullable Object receiver, @Nullable Object... arguments) {
    String key = type + "." + name + arguments.length;
    Executable member = MEMBERS.get(key);
    if (member == null) {
      member = find(type(type), name, arguments);
      MEMBERS.put(key, member);
    }
    try {
      return member instanceof Method method
          ? method.invoke(receiver, arguments)
          : ((Constructor<?>) member).newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw raise(requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Executable find(Class<?> type, String name, @Nullable Object[] arguments) {
    boolean constructs = name.equals("<init>");
    for (Executable member :
        constructs ? type.getDeclaredConstructors() : type.getDeclaredMethods()) {
      if ((constructs || member.getName().equals(name))
          && accepts(member.getParameterTypes(), arguments)) {
        member.setAccessible(true);
        return member;
      }
    }
    throw new IllegalStateException("this JDK has no " + type.getName() + "." + name);
  }

  private static boolean accepts(Class<?>[] parameters, @Nullable Object[] arguments) {
    Class<?>[] boxed = MethodType.methodType(void.class, parameters).wrap().parameterArray();
    return boxed.length == arguments.length
        && IntStream.range(0, boxed.length)
            .allMatch(i -> arguments[i] == null || boxed[i].isInstance(arguments[i]));
  }

  /**
   * Throws anything, checked or not. The result is there for the caller to put in a throw
   * statement.
   */
  public static Error raise(Throwable thrown) {
    UNSAFE.throwException(thrown);
    return new AssertionError(thrown);
  }

  /** The offset of an instance field. */
  public static long offset(Class<?> type, String field) {
    return UNSAFE.objectFieldOffset(type, field);
  }

  /** Sets a field that holds an object. */
  public static void set(Object target, String field, @Nullable Object value) {
    UNSAFE.putReference(target, offset(target.getClass(), field), value);
  }

  /** Sets a field that holds a {@code long}. */
  public static void setLong(Object target, String field, long value) {
    UNSAFE.putLong(target, offset(target.getClass(), field), value);
  }

  /** Sets a field that holds an {@code int}. */
  public static void setInt(Object target, String field, int value) {
    UNSAFE.putInt(target, offset(target.getClass(), field), value);
  }

  /** Reads a static {@code int}. */
  public static int constant(String type, String name) {
    try {
      Field field = type(type).getDeclaredField(name);
      field.setAccessible(true);
      return field.getInt(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Copies bytes out of native memory. */
  public static byte[] read(long address, int length) {
    byte[] bytes = new byte[length];
    UNSAFE.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, length);
    return bytes;
  }

  /** Copies bytes into native memory. */
  public static void write(long address, byte[] bytes, int offset, int length) {
    UNSAFE.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, null, address, length);
  }
}
