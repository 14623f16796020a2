package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.UserClasses;
import java.util.Collection;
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

  /** Loads the user's classes, or refuses them if what is asked for is built in. */
  void loadClassesUnless(boolean builtIn, String what) {
    if (builtIn && !classPath.classpath.isEmpty()) {
      throw new BadInputException(what + " is built in; leave out --classpath, or name your class");
    }
    classPath.load();
  }

  /**
   * What a user's class of this name supplies.
   *
   * @param bundled the names that were tried first, for the error if there is no such class
   */
  static <T> T supplied(String name, Class<T> type, String what, Collection<String> bundled) {
    Class<?> found =
        UserClasses.find(name).orElseThrow(() -> UserClasses.notFound(what, name, bundled));
    Object value =
        Supplier.class.isAssignableFrom(found)
            ? UserClasses.instance(found, Supplier.class).get()
            : null;
    if (!type.isInstance(value)) {
      throw new BadInputException(name + " is no Supplier of a " + type.getSimpleName());
    }
    return type.cast(value);
  }
}
