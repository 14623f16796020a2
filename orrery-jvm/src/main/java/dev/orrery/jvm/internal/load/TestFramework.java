package dev.orrery.jvm.internal.load;

import java.util.regex.Pattern;

/**
 * The classes that find and call a test inside its host. They do far more work than most tests, and
 * none of it is under test. Assertions and rules, which a test itself calls, are not among them.
 */
final class TestFramework {
  private static final Pattern MACHINERY =
      Pattern.compile(
          "(org/junit/(platform|vintage|jupiter/(engine|params)|runner|runners|validator"
              + "|internal/(builders|requests|runners))|dev/orrery/junit/internal)/.*");

  /** Those that name no class of any other library. Kotlin's bindings end in Kt. */
  private static final Pattern SELF_CONTAINED =
      Pattern.compile(
          "(?!.*Kt(\\$.*)?$)org/(opentest4j|apiguardian"
              + "|junit/(platform/(commons|engine|launcher)|jupiter/(api|engine|params)))/.*");

  private TestFramework() {}

  /** Whether a class, by its internal name, is kept out of the schedule as the JDK is. */
  static boolean isMachinery(String name) {
    return MACHINERY.matcher(name).matches();
  }

  /** Whether one copy of a class will do for lives that have loaders of their own. */
  static boolean isSelfContained(String name) {
    return SELF_CONTAINED.matcher(name).matches();
  }
}
