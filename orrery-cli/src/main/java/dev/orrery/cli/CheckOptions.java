package dev.orrery.cli;

import dev.orrery.BadInputException;
import java.lang.reflect.Constructor;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that the checks of histories and of traces share. */
final class CheckOptions {
  @Option(
      names = "--budget",
      paramLabel = "N",
      description = "The work that a search may do before it is inconclusive.")
  @Nullable Long budget;

  @Mixin ClassPathOption classPath = new ClassPathOption();

  /**
   * What a user's class of this name supplies.
   *
   * @param bundled the names that were tried first, for the error if there is no such class
   */
  static <T> T supplied(String name, Class<T> type, String what, Collection<String> bundled) {
    try {
      Constructor<?> constructor =
          Class.forName(name, true, Thread.currentThread().getContextClassLoader())
              .getDeclaredConstructor();
      constructor.setAccessible(true);
      Object value =
          constructor.newInstance() instanceof Supplier<?> supplier ? supplier.get() : null;
      if (!type.isInstance(value)) {
        throw new BadInputException(name + " is no Supplier of a " + type.getSimpleName());
      }
      return type.cast(value);
    } catch (ClassNotFoundException e) {
      throw BadInputException.unknown(what, name, bundled);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new BadInputException(
          name
              + " cannot be made without arguments: "
              + Objects.requireNonNullElse(e.getCause(), e),
          e);
    }
  }
}
