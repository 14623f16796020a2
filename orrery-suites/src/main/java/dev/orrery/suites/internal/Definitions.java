package dev.orrery.suites.internal;

import dev.orrery.SystemDefinition;
import dev.orrery.internal.util.input.UserClasses;
import dev.orrery.run.Catalog;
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
    List<String> bundled = items.stream().map(Catalog.Item::name).toList();
    return UserClasses.instance(
        UserClasses.find(name).orElseThrow(() -> UserClasses.notFound(kind, name, bundled)), type);
  }
}
