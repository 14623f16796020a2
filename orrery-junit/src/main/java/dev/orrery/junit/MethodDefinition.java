package dev.orrery.junit;

import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/** A test method that takes a world, with the other arguments that JUnit has resolved. */
final class MethodDefinition implements SystemDefinition {
  private final ReflectiveInvocationContext<Method> call;
  private final int worldAt;
  private volatile @Nullable TestAbortedException failedAssumption;

  MethodDefinition(ReflectiveInvocationContext<Method> call) {
    this.call = call;
    this.worldAt = List.of(call.getExecutable().getParameterTypes()).indexOf(World.class);
    call.getExecutable().setAccessible(true);
  }

  @Override
  public void define(World world) throws Exception {
    Object[] arguments = call.getArguments().toArray();
    arguments[worldAt] = world;
    try {
      call.getExecutable().invoke(call.getTarget().orElse(null), arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      } else if (e.getCause() instanceof TestAbortedException aborted) {
        failedAssumption = aborted;
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  /** A driver takes a failed assumption for an error like any other, so it is thrown again here. */
  void skipIfAssumptionFailed() {
    TestAbortedException aborted = failedAssumption;
    if (aborted != null) {
      throw aborted;
    }
  }
}
