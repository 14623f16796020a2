package dev.orrery.junit;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.World;
import dev.orrery.internal.runs.Systems;
import dev.orrery.internal.spi.NeedsOwnJvm;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Takes the call of a test method away from JUnit, and hands the method to a driver as a system.
 */
final class OrreryExtension implements InvocationInterceptor, ParameterResolver {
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
    invocation.skip();
    Method method = call.getExecutable();
    int worldAt = List.of(method.getParameterTypes()).indexOf(World.class);
    if (worldAt < 0) {
      throw new BadInputException(
          method.getName() + " must take a World, on which it declares its system");
    }
    method.setAccessible(true);
    String name = context.getRequiredTestClass().getName() + "#" + method.getName();
    Subject subject = Subject.of(name, world -> invoke(call, worldAt, world));
    WantedReplay.skipUnlessOf(name, context);
    try {
      Systems.requireFittingJvm(subject);
      new TestRun(context, subject).run();
    } catch (NeedsOwnJvm e) {
      Worker.run(context);
    }
  }

  private static void invoke(ReflectiveInvocationContext<Method> call, int worldAt, World world)
      throws Exception {
    Object[] arguments = call.getArguments().toArray();
    arguments[worldAt] = world;
    try {
      call.getExecutable().invoke(call.getTarget().orElse(null), arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
