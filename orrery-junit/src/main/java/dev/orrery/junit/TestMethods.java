package dev.orrery.junit;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.orrery.World;
import dev.orrery.junit.internal.TestNames;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestTemplate;

/** What a method's annotations and parameters say of how it is run. */
final class TestMethods {
  private TestMethods() {}

  static boolean takesWorld(Method method) {
    return List.of(method.getParameterTypes()).contains(World.class);
  }

  /** Whether it is an ordinary test that is to be simulated. */
  static boolean runsAsHost(Method method) {
    return !takesWorld(method)
        && (method.isAnnotationPresent(Simulate.class) || method.isAnnotationPresent(Pinned.class))
        && !method.isAnnotationPresent(Explore.class)
        && !method.isAnnotationPresent(Scenario.class);
  }

  /**
   * Each of Orrery's annotations is a {@code @Test}. Beside one such as {@code @ParameterizedTest}
   * Jupiter therefore finds the method twice, and this tells the one that must not run.
   */
  static boolean isTwinOfTemplate(Method method, String id) {
    return TestNames.isPlainMethod(id)
        && (isAnnotated(method, TestTemplate.class) || isAnnotated(method, TestFactory.class))
        && isMarked(method);
  }

  /** Whether it has one of Orrery's annotations. */
  static boolean isMarked(Method method) {
    return Stream.of(Simulate.class, Pinned.class, Explore.class, Scenario.class)
        .anyMatch(method::isAnnotationPresent);
  }
}
