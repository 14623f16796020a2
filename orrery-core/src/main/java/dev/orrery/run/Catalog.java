package dev.orrery.run;

import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.internal.util.input.UserClasses;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Systems and scenarios that can be run by name. Found with {@link ServiceLoader}. */
public interface Catalog {
  /** A named system or scenario. */
  record Item(String name, String description, SystemDefinition definition) {}

  /** Systems to search. */
  default List<Item> systems() {
    return List.of();
  }

  /** Systems that are scripted from start to end. */
  default List<Item> scenarios() {
    return List.of();
  }

  /** Conformance suites, each a {@code dev.orrery.suites.conform.SuiteDefinition}. */
  default List<Item> suites() {
    return List.of();
  }

  /** Crash-resume evaluations, each a {@code dev.orrery.suites.evaluate.EvaluationDefinition}. */
  default List<Item> evaluations() {
    return List.of();
  }

  /** Every catalog that the current thread's class loader can see. */
  static List<Catalog> all() {
    return ServiceLoader.load(Catalog.class).stream().map(ServiceLoader.Provider::get).toList();
  }

  /**
   * The system of this name. That is the name of an item in a catalog, of a class that implements
   * {@link SystemDefinition}, or of a method that takes a {@link World}, as {@code Class#method}.
   * With {@code orrery-junit} on the class path it can also be that of an ordinary test.
   *
   * @throws BadInputException with the near matches, if there is none
   */
  static SystemDefinition find(String name) {
    List<Item> items =
        all().stream()
            .flatMap(
                c ->
                    Stream.of(c.systems(), c.scenarios(), c.suites(), c.evaluations())
                        .flatMap(List::stream))
            .toList();
    return items.stream()
        .filter(item -> item.name.equals(name))
        .map(Item::definition)
        .findFirst()
        .or(() -> ClassSystems.find(name))
        .orElseThrow(
            () -> UserClasses.notFound("system", name, items.stream().map(Item::name).toList()));
  }
}
