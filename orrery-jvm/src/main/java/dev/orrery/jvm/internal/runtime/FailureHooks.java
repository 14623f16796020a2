package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.patch.Hook.Kind.AFTER;
import static dev.orrery.jvm.internal.patch.Hook.Kind.BEFORE;
import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;

import dev.orrery.jvm.internal.patch.Hook;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import org.jspecify.annotations.Nullable;

/** Follows exceptions into the JDK's thread groups and futures, and out of the futures again. */
public final class FailureHooks {
  private static final String TASK = "java/util/concurrent/FutureTask.";
  private static final String STAGE = "java/util/concurrent/CompletableFuture.";
  private static final String FORKED = "java/util/concurrent/ForkJoinTask.";

  private static final Class<?> FAILED_STAGE =
      Internals.type("java.util.concurrent.CompletableFuture$AltResult");
  private static final Class<?> SCHEDULED =
      Internals.type("java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask");
  private static final Class<?> SCHEDULED_FORKED =
      Internals.type("java.util.concurrent.DelayScheduler$ScheduledForkJoinTask");
  private static final long STAGE_EXCEPTION = Internals.offset(FAILED_STAGE, "ex");
  private static final long OUTCOME = Internals.offset(FutureTask.class, "outcome");
  private static final long EXECUTOR = Internals.offset(SCHEDULED, "this$0");
  private static final long PERIOD = Internals.offset(SCHEDULED_FORKED, "nextDelay");

  private FailureHooks() {}

  @Hook(value = "java/lang/ThreadGroup.uncaughtException", kind = BEFORE, inside = true)
  public static void uncaught(
      HostThread caller, ThreadGroup group, Thread thread, Throwable thrown) {
    if (group.getParent() == null) {
      caller.process.failures.reachesTopGroup(caller, thread, thrown);
    }
  }

  /** A task that has been cancelled, or whose executor is shutting down, was to end anyway. */
  @Hook(value = TASK + "setException", kind = AFTER)
  @SuppressWarnings("ReferenceEquality")
  public static void taskFailed(HostThread caller, Object task, @Nullable Throwable thrown) {
    if (thrown != null && UNSAFE.getReference(task, OUTCOME) == thrown) {
      boolean periodic =
          SCHEDULED.isInstance(task)
              && ((RunnableScheduledFuture<?>) task).isPeriodic()
              && !PoolHooks.isShutDown(UNSAFE.getReference(task, EXECUTOR));
      caller.process.failures.stored(caller, thrown, periodic);
    }
  }

  @Hook(value = FORKED + "trySetThrown", kind = AFTER)
  public static boolean forkedTaskFailed(
      HostThread caller, boolean set, Object task, @Nullable Throwable thrown) {
    if (set && thrown != null) {
      caller.process.failures.stored(
          caller, thrown, SCHEDULED_FORKED.isInstance(task) && UNSAFE.getLong(task, PERIOD) != 0);
    }
    return set;
  }

  @Hook(value = STAGE + "encodeThrowable(Ljava/lang/Throwable;)", kind = BEFORE)
  public static void stageFailed(HostThread caller, Throwable thrown) {
    caller.process.failures.stored(caller, thrown, false);
  }

  /**
   * A program that passes an exception on by hand has seen it, but an assertion is for somebody to
   * read.
   */
  @Hook(value = STAGE + "completeExceptionally", kind = BEFORE)
  public static void stageWasFailed(HostThread caller, Object stage, @Nullable Throwable thrown) {
    if (thrown != null && UncaughtExceptions.isAssertion(thrown)) {
      caller.process.failures.stored(caller, thrown, false);
    }
  }

  @Hook(
      value = {TASK + "report", TASK + "exceptionNow"},
      kind = BEFORE)
  public static void taskRead(HostThread caller, Object task) {
    if (UNSAFE.getReference(task, OUTCOME) instanceof Throwable thrown) {
      caller.process.failures.read(thrown);
    }
  }

  @Hook(
      value = {STAGE + "reportGet", STAGE + "reportJoin"},
      kind = BEFORE)
  public static void stageRead(HostThread caller, @Nullable Object result) {
    exceptionIn(result).ifPresent(caller.process.failures::read);
  }

  @Hook(
      value = {STAGE + "exceptionNow", FORKED + "getException(Z)"},
      kind = AFTER)
  public static @Nullable Throwable exceptionRead(HostThread caller, @Nullable Throwable thrown) {
    if (thrown != null) {
      caller.process.failures.read(thrown);
    }
    return thrown;
  }

  @Hook(
      value = {STAGE + "uniWhenComplete", STAGE + "uniHandle", STAGE + "uniExceptionally"},
      kind = BEFORE)
  public static void stageHandled(HostThread caller, Object stage, @Nullable Object result) {
    exceptionIn(result).ifPresent(caller.process.failures::handled);
  }

  private static Optional<Throwable> exceptionIn(@Nullable Object result) {
    return result != null && FAILED_STAGE.isInstance(result)
        ? Optional.ofNullable((Throwable) UNSAFE.getReference(result, STAGE_EXCEPTION))
        : Optional.empty();
  }
}
