package dev.orrery.junit;

import java.lang.reflect.Constructor;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/**
 * An exception that a test threw in the {@link Worker}, as data. It is thrown again as the same
 * class where that can be made from a message, and else as the nearest superclass that can, so that
 * a failure stays a failure and a skipped test stays skipped.
 *
 * @param comparison the expected and the actual value, from which an IDE shows a difference; or
 *     empty
 */
record Thrown(
    String type,
    @Nullable String message,
    List<String> comparison,
    List<Frame> frames,
    @Nullable Thrown cause,
    List<Thrown> suppressed) {
  /** One line of a stack trace. */
  record Frame(String type, String method, @Nullable String file, int line) {}

  static Thrown of(Throwable thrown) {
    return of(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private static Thrown of(Throwable thrown, Set<Throwable> seen) {
    seen.add(thrown);
    Throwable cause = thrown.getCause();
    return new Thrown(
        thrown.getClass().getName(),
        thrown.getMessage(),
        thrown instanceof AssertionFailedError failed
                && failed.isExpectedDefined()
                && failed.isActualDefined()
            ? List.of(
                failed.getExpected().getStringRepresentation(),
                failed.getActual().getStringRepresentation())
            : List.of(),
        Stream.of(thrown.getStackTrace())
            .map(
                at ->
                    new Frame(
                        at.getClassName(),
                        at.getMethodName(),
                        at.getFileName(),
                        at.getLineNumber()))
            .toList(),
        cause == null || seen.contains(cause) ? null : of(cause, seen),
        Stream.of(thrown.getSuppressed())
            .filter(other -> !seen.contains(other))
            .map(other -> of(other, seen))
            .toList());
  }

  Throwable rebuilt() {
    Throwable inner = cause == null ? null : cause.rebuilt();
    Throwable thrown =
        comparison.isEmpty()
            ? nearest(inner)
            : new AssertionFailedError(message, comparison.get(0), comparison.get(1), inner);
    thrown.setStackTrace(
        frames.stream()
            .map(at -> new StackTraceElement(at.type, at.method, at.file, at.line))
            .toArray(StackTraceElement[]::new));
    suppressed.forEach(other -> thrown.addSuppressed(other.rebuilt()));
    return thrown;
  }

  private Throwable nearest(@Nullable Throwable inner) {
    String named = message == null ? type : type + ": " + message;
    try {
      Class<?> own = Class.forName(type, false, Thread.currentThread().getContextClassLoader());
      for (Class<?> each = own;
          each != Throwable.class && each != null;
          each = each.getSuperclass()) {
        Optional<Throwable> made = made(each, each == own ? message : named, inner);
        if (made.isPresent()) {
          return made.get();
        }
      }
    } catch (ClassNotFoundException e) {
      // Only a host's own class loader has it.
    }
    return new RuntimeException(named, inner);
  }

  /** An instance with just this message and cause, if a constructor gives one. */
  @SuppressWarnings("ReferenceEquality") // the cause is the very object or it is not
  private static Optional<Throwable> made(
      Class<?> type, @Nullable String message, @Nullable Throwable cause) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      List<Class<?>> takes = List.of(constructor.getParameterTypes());
      boolean both = takes.equals(List.of(String.class, Throwable.class));
      try {
        if ((both || takes.equals(List.of(String.class))) && constructor.trySetAccessible()) {
          Throwable made =
              (Throwable)
                  (both
                      ? constructor.newInstance(message, cause)
                      : constructor.newInstance(message));
          if (!both && cause != null) {
            made.initCause(cause);
          }
          if (Objects.equals(made.getMessage(), message) && made.getCause() == cause) {
            return Optional.of(made);
          }
        }
      } catch (ReflectiveOperationException | RuntimeException e) {
        // Another constructor, or a superclass, will do.
      }
    }
    return Optional.empty();
  }
}
