package dev.orrery.suites.conform;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.World;
import dev.orrery.internal.runs.Systems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A declared suite, with the parameters that every suite has.
 *
 * @param flaw of the fake
 * @param timeout how long a server may take to start listening, or to answer
 * @param chosen the numbers of the steps to run
 */
record SuitePlan(Suite suite, String flaw, Duration timeout, Set<Integer> chosen) {
  /** Declares a suite, taking its parameters from a world. */
  static SuitePlan of(SuiteDefinition definition, World world) {
    Suite suite = new Suite(world);
    definition.declare(suite);
    String[] flaws =
        Stream.concat(Stream.of(Suite.SOUND), suite.flaws.keySet().stream()).toArray(String[]::new);
    return new SuitePlan(
        suite,
        flaws.length == 1 ? Suite.SOUND : world.option("flaw", "a flaw of the fake", flaws),
        suite.duration("timeout", "10s", "how long the server may take to listen or answer"),
        choose(suite));
  }

  /** Declares a suite outside any run. */
  static SuitePlan of(String name, SuiteDefinition definition, Map<String, String> parameters) {
    List<SuitePlan> declared = new ArrayList<>();
    Systems.declare(new Subject(name, world -> declared.add(of(definition, world)), parameters));
    return declared.get(0);
  }

  /** This plan without the steps after one. */
  SuitePlan upTo(int last) {
    Set<Integer> fewer = new TreeSet<>(chosen);
    fewer.removeIf(number -> number > last);
    return new SuitePlan(suite, flaw, timeout, fewer);
  }

  /** The flaws that the chosen steps should catch. */
  List<Suite.Flaw> flaws() {
    return suite.flaws.values().stream()
        .filter(flaw -> chosen.contains(flaw.caughtAt().number))
        .toList();
  }

  Fake newFake() {
    requireFake();
    return requireNonNull(suite.fakes).apply(flaw);
  }

  void requireFake() {
    if (suite.fakes == null) {
      throw new BadInputException(
          "the suite has no fake, so it needs a real server to run against");
    }
  }

  private static Set<Integer> choose(Suite suite) {
    List<Suite.Step> only =
        steps(suite, "only", "all", "run these steps, such as 4,5, and those that they need");
    Set<Integer> chosen = new TreeSet<>();
    (only.isEmpty() ? suite.steps : only).forEach(step -> addWithPrerequisites(step, chosen));
    steps(suite, "skip", "none", "leave these steps out")
        .forEach(step -> chosen.remove(step.number));
    return chosen;
  }

  private static void addWithPrerequisites(Suite.Step step, Set<Integer> chosen) {
    if (chosen.add(step.number)) {
      step.prerequisites.forEach(earlier -> addWithPrerequisites(earlier, chosen));
    }
  }

  private static List<Suite.Step> steps(Suite suite, String name, String unset, String help) {
    String text = suite.parameter(name, unset, help).strip();
    if (text.equals(unset)) {
      return List.of();
    }
    List<Suite.Step> steps = new ArrayList<>();
    for (String word : text.split("\\s*[,\\s]\\s*", -1)) {
      int number = word.matches("[0-9]{1,9}") ? Integer.parseInt(word) : 0;
      if (number < 1 || number > suite.steps.size()) {
        throw new BadInputException(
            "%s takes numbers of steps from 1 to %s, separated by commas, not '%s'"
                .formatted(name, suite.steps.size(), text));
      }
      steps.add(suite.steps.get(number - 1));
    }
    return steps;
  }
}
