package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.patch.Hook;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The hooks of {@link ProcessHandle}. A host is the only process of its machine. */
public final class ProcessHandleHooks {
  static final long PID = 1000;

  private static final String HANDLE = "java/lang/ProcessHandleImpl.";

  private ProcessHandleHooks() {}

  @Hook(HANDLE + "pid")
  public static long pid(HostThread caller) {
    return PID;
  }

  @Hook(HANDLE + "hashCode")
  public static int hash(HostThread caller) {
    return Long.hashCode(PID);
  }

  @Hook(HANDLE + "toString")
  public static String text(HostThread caller) {
    return Long.toString(PID);
  }

  @Hook(HANDLE + "isAlive")
  public static boolean isAlive(HostThread caller) {
    return true;
  }

  @Hook(HANDLE + "get")
  public static Optional<ProcessHandle> find(HostThread caller, long pid) {
    return pid == PID ? Optional.of(ProcessHandle.current()) : Optional.empty();
  }

  @Hook(HANDLE + "parent")
  public static Optional<ProcessHandle> parent(HostThread caller) {
    return Optional.empty();
  }

  /** The JDK asks for all processes as the children of 0. */
  @Hook(HANDLE + "children(J)")
  public static Stream<ProcessHandle> children(HostThread caller, long pid) {
    return pid == 0 ? Stream.of(ProcessHandle.current()) : Stream.empty();
  }

  @Hook(HANDLE + "descendants")
  public static Stream<ProcessHandle> descendants(HostThread caller) {
    return Stream.empty();
  }

  @Hook(HANDLE + "info")
  public static Object describe(HostThread caller) {
    Object info = Internals.create("java.lang.ProcessHandleImpl$Info");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Internals.set(info, "command", java);
    Internals.set(info, "commandLine", java);
    Internals.set(info, "user", caller.process.userName());
    Internals.setLong(info, "startTime", ClockHooks.startTime(caller));
    return info;
  }
}
