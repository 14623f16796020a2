package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.patch.Hook.Kind.AFTER;
import static dev.orrery.jvm.internal.patch.Hook.Kind.BEFORE;
import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;

import dev.orrery.jvm.internal.patch.Hook;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps a host's tasks out of the real JVM's thread pools. A static field of the JDK that holds a
 * pool, and that {@link JdkStatics} does not list, is shared by all hosts and runs. A task given to
 * it might never run, which would look like a bug of the host's.
 */
@SuppressWarnings("ReferenceEquality")
public final class PoolHooks {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor.";
  private static final String SHARED = "a thread pool that the JDK keeps for the whole JVM";

  /** Negative while a pool is running. */
  private static final long POOL_STATE = Internals.offset(ThreadPoolExecutor.class, "ctl");

  private PoolHooks() {}

  /** The other constructors call this one. */
  @Hook(
      value =
          POOL
              + "<init>(IIJLjava/util/concurrent/TimeUnit;Ljava/util/concurrent/BlockingQueue;"
              + "Ljava/util/concurrent/ThreadFactory;Ljava/util/concurrent/RejectedExecutionHandler;)",
      kind = AFTER)
  public static void created(HostThread caller, ThreadPoolExecutor pool) {
    List<ThreadPoolExecutor> pools = caller.process.pools;
    pools.removeIf(PoolHooks::isShutDown);
    pools.add(pool);
  }

  @Hook(value = POOL + "addWorker", kind = BEFORE)
  public static void grows(HostThread caller, Object pool) {
    // A set would ask for the pool's identity hash, which is for the host to draw.
    if (!isShutDown(pool) && caller.process.pools.stream().noneMatch(own -> own == pool)) {
      caller.process.refuse(SHARED);
    }
  }

  /** It runs outside the simulation, where the common pool is the real one. */
  @Hook(value = "java/util/concurrent/ForkJoinPool.externalSubmissionQueue", kind = BEFORE)
  public static void isGivenTask(HostThread caller, Object pool) {
    if (pool == ForkJoinPool.commonPool()) {
      caller.process.refuse(SHARED);
    }
  }

  /** Asks the JDK's own class, since a subclass's method could not run outside the simulation. */
  static boolean isShutDown(Object pool) {
    return ((AtomicInteger) UNSAFE.getReference(pool, POOL_STATE)).get() >= 0;
  }
}
