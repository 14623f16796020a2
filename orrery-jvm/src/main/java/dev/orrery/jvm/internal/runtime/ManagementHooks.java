package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.patch.Hook;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.PlatformManagedObject;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The hooks through which a JVM describes itself and its machine. The real figures would differ
 * from run to run, so each host has those of one idle machine that never collects.
 */
public final class ManagementHooks {
  private static final String SYSTEM = "com/sun/management/internal/OperatingSystemImpl.";
  private static final String VM = "sun/management/VMManagementImpl.";
  private static final String THREADS = "sun/management/ThreadImpl.";

  private static final long MOST_DESCRIPTORS = 65_536;

  private ManagementHooks() {}

  @Hook({"java/lang/Runtime.availableProcessors", VM + "getAvailableProcessors"})
  public static int processors(HostThread caller) {
    return caller.process.host.program.machine().processors();
  }

  @Hook({
    "java/lang/Runtime.maxMemory",
    "java/lang/Runtime.totalMemory",
    SYSTEM + "getCommittedVirtualMemorySize0",
    SYSTEM + "getTotalMemorySize0"
  })
  public static long memory(HostThread caller) {
    return caller.process.host.program.machine().memory();
  }

  @Hook({"java/lang/Runtime.freeMemory", SYSTEM + "getFreeMemorySize0"})
  public static long freeMemory(HostThread caller) {
    return memory(caller) / 2;
  }

  @Hook("sun/management/MemoryImpl.getMemoryUsage0")
  public static MemoryUsage memoryUsage(HostThread caller) {
    long all = memory(caller);
    return new MemoryUsage(all, all / 2, all, all);
  }

  @Hook("sun/management/MemoryImpl.getMemoryPools(")
  public static MemoryPoolMXBean[] memoryPools(HostThread caller) {
    return new MemoryPoolMXBean[0];
  }

  @Hook("sun/management/MemoryImpl.getMemoryManagers(")
  public static MemoryManagerMXBean[] collectors(HostThread caller) {
    return new MemoryManagerMXBean[0];
  }

  @Hook(SYSTEM + "getMaxFileDescriptorCount0")
  public static long mostDescriptors(HostThread caller) {
    return MOST_DESCRIPTORS;
  }

  @Hook(SYSTEM + "getOpenFileDescriptorCount0")
  public static long openDescriptors(HostThread caller) {
    return Descriptors.of(caller).count();
  }

  @Hook({
    SYSTEM + "getFreeSwapSpaceSize0",
    SYSTEM + "getTotalSwapSpaceSize0",
    THREADS + "getThreadAllocatedMemory0",
    VM + "getTotalClassCount",
    VM + "getUnloadedClassCount",
    VM + "getTotalCompileTime"
  })
  public static long nothingUsed(HostThread caller) {
    return 0;
  }

  @Hook(SYSTEM + "getProcessCpuTime0")
  public static long processorTime(HostThread caller) {
    return caller.process.scheduler.work() / Scheduler.WORK_IN_A_NANOSECOND;
  }

  /** The id 0 stands for the caller. */
  @Hook({THREADS + "getThreadTotalCpuTime0", THREADS + "getThreadUserCpuTime0"})
  public static long processorTimeOfThread(HostThread caller, long id) {
    caller.process.scheduler.charge(caller);
    return caller.process.threads.stream()
        .filter(thread -> id == 0 ? thread.equals(caller) : thread.thread.threadId() == id)
        .mapToLong(thread -> thread.work / Scheduler.WORK_IN_A_NANOSECOND)
        .findAny()
        .orElse(-1);
  }

  @Hook({
    SYSTEM + "getProcessCpuLoad0",
    SYSTEM + "getCpuLoad0",
    "sun/management/BaseOperatingSystemImpl.getSystemLoadAverage"
  })
  public static double load(HostThread caller) {
    return 0;
  }

  /** A host is in no container, whatever the real JVM is in. */
  @Hook("jdk/internal/platform/SystemMetrics.instance")
  public static @Nullable Object container(HostThread caller) {
    return null;
  }

  @Hook({VM + "getLiveThreadCount", VM + "getPeakThreadCount"})
  public static int threads(HostThread caller) {
    return caller.process.threads.size();
  }

  @Hook(VM + "getTotalThreadCount")
  public static long threadsStarted(HostThread caller) {
    return caller.process.threadsStarted;
  }

  @Hook(VM + "getDaemonThreadCount")
  public static int daemons(HostThread caller) {
    return (int) caller.process.threads.stream().filter(other -> other.thread.isDaemon()).count();
  }

  /** A deadlock ends the run as soon as it forms, so no thread lives to see one. */
  @Hook({THREADS + "findMonitorDeadlockedThreads0", THREADS + "findDeadlockedThreads0"})
  public static Thread @Nullable [] deadlocked(HostThread caller) {
    return null;
  }

  @Hook("sun/management/RuntimeImpl.getName")
  public static String runtimeName(HostThread caller) {
    return ProcessHandleHooks.PID + "@" + caller.process.name();
  }

  @Hook("sun/management/RuntimeImpl.getInputArguments")
  public static List<String> jvmOptions(HostThread caller) {
    return List.of();
  }

  /** A server of the host's own, with those of the JVM's beans whose figures are simulated. */
  @Hook(value = "java/lang/management/ManagementFactory.getPlatformMBeanServer", inside = true)
  public static MBeanServer beanServer(HostThread caller) throws JMException {
    List<MBeanServer> servers = MBeanServerFactory.findMBeanServer(null);
    if (!servers.isEmpty()) {
      return servers.getFirst();
    }
    MBeanServer server = MBeanServerFactory.createMBeanServer();
    for (PlatformManagedObject bean : HostHandle.ask(() -> Beans.SIMULATED)) {
      server.registerMBean(bean, bean.getObjectName());
    }
    return server;
  }

  private static final class Beans {
    static final List<PlatformManagedObject> SIMULATED =
        List.of(
            ManagementFactory.getOperatingSystemMXBean(),
            ManagementFactory.getRuntimeMXBean(),
            ManagementFactory.getMemoryMXBean(),
            ManagementFactory.getThreadMXBean());
  }
}
