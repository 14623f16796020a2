package dev.orrery.junit;

import dev.orrery.junit.internal.TestNames;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** What JUnit's launcher finds as services. They must be public, and are no part of the API. */
final class PlatformServices {
  private PlatformServices() {}

  /** The engine. */
  public static final class Engine extends OrreryEngine {}

  /** Takes from Jupiter the tests that the engine runs in its place. */
  public static final class Filter implements PostDiscoveryFilter {
    @Override
    public FilterResult apply(TestDescriptor test) {
      String id = test.getUniqueId().toString();
      boolean jupiters = TestNames.withoutSuites(id).equals(TestNames.under(TestNames.JUPITER, id));
      return FilterResult.includedIf(
          !jupiters
              || !(OrreryEngine.takeClaim(id)
                  || methodOf(test.getSource())
                      .filter(method -> TestMethods.isTwinOfTemplate(method, id))
                      .isPresent()));
    }
  }

  /** Keeps {@link RunningPlans} up to date. */
  public static final class Listener implements TestExecutionListener {
    private RunningPlans.@Nullable Plan running;

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
      running =
          new RunningPlans.Plan(
              List.copyOf(plan.getConfigurationParameters().keySet()),
              plan.getRoots().stream()
                  .flatMap(root -> plan.getDescendants(root).stream())
                  .filter(test -> isOrrerys(test))
                  .map(TestIdentifier::getUniqueId)
                  .toList());
      RunningPlans.ALL.add(running);
    }

    /** The methods of a parameterized class are not in the plan, so it stands for them. */
    private static boolean isOrrerys(TestIdentifier test) {
      String id = test.getUniqueId();
      return id.matches(".*class-template:[^/]*")
          || (id.matches(".*\\[engine:(" + TestNames.JUPITER + "|" + OrreryEngine.ID + ")].*")
              && methodOf(test.getSource()).filter(TestMethods::isMarked).isPresent());
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
      RunningPlans.ALL.remove(running);
    }
  }

  static Optional<Method> methodOf(Optional<TestSource> source) {
    try {
      return source
          .filter(MethodSource.class::isInstance)
          .map(method -> ((MethodSource) method).getJavaMethod());
    } catch (RuntimeException e) {
      // A test may name any source it likes.
      return Optional.empty();
    }
  }
}
