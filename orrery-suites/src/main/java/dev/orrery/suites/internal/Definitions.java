package dev.orrery.suites.internal;

import dev.orrery.BadInputException;
import dev.orrery.SystemDefinition;
import dev.orrery.run.Catalog;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.function.Function;

/** Finds suites and evaluations by name. */
public final class Definitions {
  private Definitions() {}

  /** The name of its class, or for a lambda that of the class that it was written in. */
  public static String nameOf(SystemDefinition definition) {
    return definition.getClass().getName().split("\\$\\$", 2)[0];
  }

  /** The item of this name in one section of the catalogs, or else a new object of this class. */
  public static <T> T find(
      String kind, String name, Function<Catalog, List<Catalog.Item>> section, Class<T> type) {
    List<Catalog.Item> items = Catalog.all().stream().map(section).flatMap(List::stream).toList();
    for (Catalog.Item item : items) {
      if (item.name().equals(name) && type.isInstance(item.definition())) {
        return type.cast(item.definition());
      }
    }
    try {
      return instance(
          Class.forName(name, false, Thread.currentThread().getContextClassLoader()), type);
    } catch (ClassNotFoundException e) {
      throw name.contains(".")
          ? new BadInputException(
              "no class " + name + " is on the class path; give its place with --classpath", e)
          : BadInputException.unknown(kind, name, items.stream().map(Catalog.Item::name).toList());
    } catch (LinkageError e) {
      throw new BadInputException("the class " + name + " cannot be loaded: " + e, e);
    }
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
    } catch (ReflectiveOperationException e) {
      throw new BadInputException(
          "the constructor of " + found.getName() + " threw " + e.getCause(), e);
    }
  }
}
