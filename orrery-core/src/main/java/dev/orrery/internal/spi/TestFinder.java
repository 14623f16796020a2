package dev.orrery.internal.spi;

import dev.orrery.Subject;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Finds ordinary tests, and makes a system of each. A module provides it as a service. */
public interface TestFinder {
  /** One test, or one invocation of a parameterized one. */
  interface Test {
    /** The system that runs it as a host. Its name finds the test again. */
    Subject subject();

    /** What its framework calls an invocation, such as by its arguments; empty for other tests. */
    String label();

    /** Why it does not run, if it is disabled or its assumptions fail. This makes some runs. */
    Optional<String> whySkipped();
  }

  /**
   * The tests of a class that the current thread's loader has, or those of one method.
   *
   * @param name {@code Class}, {@code Class#method} or {@code Class#method[index]}
   * @throws dev.orrery.BadInputException if there is no such class, or no framework can be had
   * @throws RefusedException if the class cannot be loaded, or its tests cannot be listed
   * @throws NeedsOwnJvm unless this JVM can run hosts
   */
  List<Test> find(String name);

  /** The finder on the class path, if there is one. */
  static Optional<TestFinder> installed() {
    return ServiceLoader.load(TestFinder.class, TestFinder.class.getClassLoader()).findFirst();
  }
}
