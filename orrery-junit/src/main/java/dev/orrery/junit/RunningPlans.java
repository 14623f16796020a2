package dev.orrery.junit;

import dev.orrery.junit.internal.TestNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the launchers of this JVM are executing. An extension is told neither the names of the
 * configuration parameters nor what other engines run.
 */
final class RunningPlans {
  /**
   * One execution.
   *
   * @param tests the unique ids of the methods that have one of Orrery's annotations
   */
  record Plan(List<String> parameters, List<String> tests) {}

  static final List<Plan> ALL = new CopyOnWriteArrayList<>();

  private static final List<String> SETTINGS =
      List.of("seed", "runs", "time", "workers", "replay", "disks", "update", "out");

  private RunningPlans() {}

  /** Whether an engine is to run the method of a system. */
  static boolean hasTest(String engine, String system) {
    return ALL.stream()
        .flatMap(plan -> plan.tests.stream())
        .filter(id -> TestNames.withoutSuites(id).equals(TestNames.under(engine, id)))
        .map(TestNames::of)
        .anyMatch(test -> TestNames.isPartOf(test, system) || TestNames.isPartOf(system, test));
  }

  /** The configuration parameters and system properties, less those that describe this JVM. */
  static Map<String, String> settings(Function<String, Optional<String>> configuration) {
    Map<String, String> settings = new HashMap<>();
    Stream.of(
            SETTINGS.stream().map(name -> "orrery." + name),
            ALL.stream().flatMap(plan -> plan.parameters.stream()),
            System.getProperties().stringPropertyNames().stream())
        .flatMap(names -> names)
        .filter(name -> !name.isBlank() && !name.matches("(java|jdk|sun|surefire)\\..*"))
        .forEach(name -> configuration.apply(name).ifPresent(value -> settings.put(name, value)));
    return settings;
  }
}
