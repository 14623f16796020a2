package dev.orrery.jvm.internal.boot;

import java.lang.constant.ClassDesc;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Links pattern switches that name enum constants. The JDK's own linkage remembers the constants,
 * but each host has its own, so these compare names.
 */
public final class Switches {
  private Switches() {}

  /** Stands in for both bootstrap methods of {@code java.lang.runtime.SwitchBootstraps}. */
  public static CallSite link(
      MethodHandles.Lookup caller, String kind, MethodType type, Object... labels)
      throws ReflectiveOperationException {
    MethodType signature =
        MethodType.methodType(int.class, Object[].class, boolean.class, Object.class, int.class);
    MethodHandle select = MethodHandles.lookup().findStatic(Switches.class, "select", signature);
    return new ConstantCallSite(
        MethodHandles.insertArguments(select, 0, labels, kind.equals("enumSwitch")).asType(type));
  }

  static int select(Object[] labels, boolean namesAreConstants, @Nullable Object value, int from) {
    if (value == null) {
      return -1;
    }
    int index = from;
    while (index < labels.length && !matches(labels[index], namesAreConstants, value)) {
      index++;
    }
    return index;
  }

  private static boolean matches(Object label, boolean namesAreConstants, Object value) {
    if (label instanceof Class<?> type) {
      return type.isInstance(value);
    }
    if (!(value instanceof Enum<?> constant)) {
      return label.equals(value);
    }
    if (label instanceof Enum.EnumDesc<?> named) {
      return named.constantName().equals(constant.name())
          && named.constantType().equals(ClassDesc.of(constant.getDeclaringClass().getName()));
    }
    return namesAreConstants && label.equals(constant.name());
  }
}
