package dev.orrery.junit;

import dev.orrery.junit.internal.TestNames;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test as JUnit runs it.
 *
 * @param indexes which invocation of its method it is, such as {@code [2]}; or empty
 * @param configuration gives JUnit's configuration parameters, and system properties
 */
record TestSite(
    Class<?> type,
    Method method,
    String indexes,
    Function<String, Optional<String>> configuration) {
  static TestSite of(ExtensionContext context) {
    return new TestSite(
        context.getRequiredTestClass(),
        context.getRequiredTestMethod(),
        TestNames.indexes(context.getUniqueId()),
        context::getConfigurationParameter);
  }

  Optional<String> setting(String name) {
    return configuration.apply(name);
  }

  /** The name of its files, without an ending. */
  String stem() {
    return method.getName() + indexes.replace("[", "-").replace("]", "");
  }
}
