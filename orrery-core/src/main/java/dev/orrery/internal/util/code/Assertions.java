package dev.orrery.internal.util.code;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sees that the user's {@code assert} statements are on, whether or not Java was given {@code -ea}.
 */
public final class Assertions {
  private static final Set<ClassLoader> ENABLED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private Assertions() {}

  /** Turns them on in the classes of a loader that have not yet been initialised. */
  public static void enable(@Nullable ClassLoader loader) {
    if (loader != null && ENABLED.add(loader)) {
      loader.setDefaultAssertionStatus(true);
      enable(loader.getParent());
    }
  }

  /**
   * Words the first method in some code whose {@code assert} is off all the same, if there is one.
   */
  public static Optional<String> firstDisabled(ReachableCode code, Class<?> neighbour) {
    return code.methods().stream()
        .filter(method -> !method.name().equals("<clinit>"))
        .filter(
            method ->
                code.body(method)
                    .assertionsFlag()
                    .filter(flag -> isSet(flag, neighbour))
                    .isPresent())
        .findFirst()
        .map(
            method ->
                method.place()
                    + " has an assert statement that is switched off, and so could never fail. Run"
                    + " Java with -ea");
  }

  private static boolean isSet(Member flag, Class<?> neighbour) {
    try {
      Field field =
          Class.forName(flag.owner(), true, neighbour.getClassLoader())
              .getDeclaredField(flag.name());
      return field.trySetAccessible() && field.getBoolean(null);
    } catch (ReflectiveOperationException | LinkageError e) {
      // The run meets the same trouble if it uses the class, and reports it.
      return false;
    }
  }
}
