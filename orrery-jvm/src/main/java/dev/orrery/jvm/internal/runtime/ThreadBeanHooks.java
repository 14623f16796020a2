package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.patch.Hook;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code ThreadMXBean} says of a host's threads. It shows no locks, and counts no waits. */
public final class ThreadBeanHooks {
  private static final String THREADS = "sun/management/ThreadImpl.";

  private ThreadBeanHooks() {}

  @Hook(THREADS + "getThreads")
  public static Thread[] threads(HostThread caller) {
    return ThreadHooks.threads(caller);
  }

  @Hook(THREADS + "getThreadInfo1")
  public static void describe(
      HostThread caller, long[] ids, int depth, @Nullable ThreadInfo[] result) {
    Arrays.setAll(result, i -> info(caller, ids[i], depth));
  }

  @Hook(THREADS + "dumpThreads0")
  public static @Nullable ThreadInfo[] dump(
      HostThread caller,
      long @Nullable [] ids,
      boolean monitors,
      boolean synchronizers,
      int depth) {
    long[] wanted =
        ids != null ? ids : Stream.of(threads(caller)).mapToLong(Thread::threadId).toArray();
    @Nullable ThreadInfo[] result = new ThreadInfo[wanted.length];
    describe(caller, wanted, depth, result);
    return result;
  }

  /** The id 0 stands for the caller. */
  @Hook({THREADS + "getThreadTotalCpuTime0", THREADS + "getThreadUserCpuTime0"})
  public static long processorTime(HostThread caller, long id) {
    caller.process.scheduler.charge(caller);
    return find(caller, id).map(thread -> thread.work / Scheduler.WORK_IN_A_NANOSECOND).orElse(-1L);
  }

  @Hook({THREADS + "getThreadTotalCpuTime1", THREADS + "getThreadUserCpuTime1"})
  public static void processorTimes(HostThread caller, long[] ids, long[] result) {
    Arrays.setAll(result, i -> processorTime(caller, ids[i]));
  }

  @Hook(THREADS + "getThreadAllocatedMemory1")
  public static void allocated(HostThread caller, long[] ids, long[] result) {
    Arrays.fill(result, 0);
  }

  /** These would change the real JVM. */
  @Hook({
    THREADS + "setThreadCpuTimeEnabled(",
    THREADS + "setThreadAllocatedMemoryEnabled(",
    THREADS + "setThreadContentionMonitoringEnabled(",
    THREADS + "resetPeakThreadCount0"
  })
  public static void configure(HostThread caller) {}

  private static Optional<HostThread> find(HostThread caller, long id) {
    return caller.process.threads.stream()
        .filter(thread -> id == 0 ? thread.equals(caller) : thread.thread.threadId() == id)
        .findAny();
  }

  private static @Nullable ThreadInfo info(HostThread caller, long id, int depth) {
    return find(caller, id).map(thread -> info(caller, thread, depth)).orElse(null);
  }

  private static ThreadInfo info(HostThread caller, HostThread thread, int depth) {
    StackTraceElement[] stack =
        depth == 0 ? new StackTraceElement[0] : ThreadHooks.stack(caller, thread.thread);
    StackTraceElement[] top =
        depth < 0 ? stack : Arrays.copyOf(stack, Math.min(depth, stack.length));
    return (ThreadInfo)
        Internals.create(
            ThreadInfo.class.getName(),
            thread.thread,
            bitsOf(thread.state()),
            null,
            null,
            0L,
            -1L,
            0L,
            -1L,
            top);
  }

  /** A state as JVMTI has it. */
  private static int bitsOf(Thread.State state) {
    return switch (state) {
      case BLOCKED -> 0x401;
      case WAITING -> 0x11;
      case TIMED_WAITING -> 0x21;
      default -> 0x5;
    };
  }
}
