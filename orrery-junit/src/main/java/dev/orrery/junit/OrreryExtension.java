package dev.orrery.junit;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.internal.api.CurrentHost;
import dev.orrery.internal.runs.Systems;
import dev.orrery.internal.spi.NeedsOwnJvm;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Takes the call of a test method away from JUnit, and hands the method to a driver as a system. A
 * method with no world is {@link OrreryEngine}'s, and gets here only inside its host.
 */
final class OrreryExtension
    implements ExecutionCondition, InvocationInterceptor, ParameterResolver {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Method method = context.getRequiredTestMethod();
    if (TestMethods.isTwinOfTemplate(method, context.getUniqueId())) {
      return ConditionEvaluationResult.disabled("its invocations are the tests");
    } else if (isInHost()) {
      return TestMethods.takesWorld(method)
          ? ConditionEvaluationResult.disabled("it declares a system; use 'orrery simulate'")
          : ConditionEvaluationResult.enabled("this is its host");
    } else if (TestMethods.runsAsHost(method)) {
      throw new BadInputException(
          method.getName()
              + " takes no World, and so is run by the test engine '"
              + OrreryEngine.ID
              + "', which this run leaves out. Include it beside junit-jupiter");
    } else if (!TestMethods.takesWorld(method)) {
      throw new BadInputException(
          method.getName() + " must take a World, on which it declares its system");
    }
    return ConditionEvaluationResult.enabled("it declares a system");
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == World.class
        && parameter.getDeclaringExecutable().equals(context.getTestMethod().orElse(null));
  }

  /** Each run has a world of its own, so JUnit's one call gets none. */
  @Override
  public @Nullable World resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    if (isInHost()) {
      invocation.proceed();
      return;
    }
    invocation.skip();
    TestSite site = TestSite.of(context);
    String name = site.type().getName() + "#" + site.method().getName() + site.indexes();
    MethodDefinition definition = new MethodDefinition(call);
    Subject subject = Subject.of(name, definition);
    WantedReplay.skipUnlessOf(name, context);
    try {
      Systems.requireFittingJvm(subject);
      definition.skipIfAssumptionFailed();
      new TestRun(site, subject, definition::skipIfAssumptionFailed).run();
    } catch (NeedsOwnJvm e) {
      Worker.run(context);
    }
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    interceptTestMethod(invocation, call, context);
  }

  private static boolean isInHost() {
    return CurrentHost.get(ThisHost.class).isPresent();
  }
}
