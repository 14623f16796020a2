package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.Requirements;
import java.util.HashSet;
import java.util.Set;

/**
 * The calls of {@code ThisHost.always} in a host's code that a run has yet to make. One that no run
 * makes may lie on a path that is rightly never taken, so it is only noticed, unless the test has
 * nothing else to go by.
 */
final class UnmadeChecks {
  private final Set<String> unmade = new HashSet<>();

  void declare(HostProcess process) {
    Requirements requirements = process.context.requirements();
    if (process.host.code.hasPlainAssertions()) {
      // Whether they are evaluated is not seen.
      requirements.meet(Requirements.SOME_PROPERTY);
    }
    for (String property : process.host.code.checks()) {
      String never = process.name() + " never comes to its check '" + property + "'";
      unmade.add(property);
      requirements.suspect(requirement(property), never);
      requirements.miss(
          Requirements.SOME_PROPERTY,
          new Requirements.Gap(
              "no property is ever evaluated: "
                  + never
                  + ". See that the program does not end, or wait for ever, before it",
              1));
    }
  }

  void made(String property, Requirements requirements) {
    requirements.meet(Requirements.SOME_PROPERTY);
    if (unmade.remove(property)) {
      requirements.meet(requirement(property));
    }
  }

  private static String requirement(String property) {
    return "check " + property;
  }
}
