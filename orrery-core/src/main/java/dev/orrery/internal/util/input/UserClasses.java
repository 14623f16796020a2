package dev.orrery.internal.util.input;

import dev.orrery.BadInputException;
import java.lang.reflect.Constructor;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;

/** Finds and makes the classes that a user names, such as a system, a model or a suite. */
public final class UserClasses {
  private UserClasses() {}

  /** The class is not initialised, so none of its code runs until it proves to be wanted. */
  public static Optional<Class<?>> find(String name) {
    try {
      return Optional.of(
          Class.forName(name, false, Thread.currentThread().getContextClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    } catch (LinkageError e) {
      throw cannotLoad(name, e);
    }
  }

  public static BadInputException cannotLoad(String name, LinkageError cause) {
    return new BadInputException("the class " + name + " cannot be loaded: " + cause, cause);
  }

  /**
   * The error for a name that is neither bundled nor a class.
   *
   * @param what such as {@code model}
   */
  public static BadInputException notFound(String what, String name, Collection<String> bundled) {
    return name.contains(".") || name.contains("#")
        ? new BadInputException(
            "no class "
                + name.split("#", 2)[0]
                + " is on the class path; give its place with --classpath")
        : BadInputException.unknown(what, name, bundled);
  }

  /** A new object of a class, which must be of this type. */
  public static <T> T instance(Class<?> found, Class<T> type) {
    if (!type.isAssignableFrom(found)) {
      throw new BadInputException(found.getName() + " does not implement " + type.getSimpleName());
    }
    try {
      Constructor<?> constructor = found.getDeclaredConstructor();
      constructor.setAccessible(true);
      return type.cast(constructor.newInstance());
    } catch (NoSuchMethodException | InstantiationException e) {
      throw new BadInputException(found.getName() + " needs a constructor without arguments", e);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new BadInputException(
          "making a " + found.getName() + " threw " + Objects.requireNonNullElse(e.getCause(), e),
          e);
    }
  }
}
