package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.fs.UnixCalls.UNIX;
import static dev.orrery.jvm.internal.fs.UnixCalls.ask;
import static dev.orrery.jvm.internal.fs.UnixCalls.change;
import static dev.orrery.jvm.internal.fs.UnixCalls.text;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.FileCalls;
import dev.orrery.os.internal.Poll;

/** The system calls beneath {@code WatchService}, whose own thread reads from inotify(7). */
public final class WatchHooks {
  private static final String SERVICE = "sun/nio/fs/LinuxWatchService.";

  private WatchHooks() {}

  @Hook(SERVICE + "inotifyInit")
  public static int open(HostThread caller) {
    return HostFiles.of(caller).inotifyInit();
  }

  @Hook(SERVICE + "inotifyAddWatch")
  public static int watch(HostThread caller, int fd, long address, int mask) {
    FileCalls files = HostFiles.of(caller);
    String path = text(address);
    return ask(
        () ->
            HostFiles.isReal(caller, path)
                ? files.inotifyAddIdleWatch(fd, path)
                : files.inotifyAddWatch(fd, path, mask));
  }

  @Hook(SERVICE + "inotifyRmWatch")
  public static void unwatch(HostThread caller, int fd, int watch) {
    change(() -> HostFiles.of(caller).inotifyRemoveWatch(fd, watch));
  }

  @Hook(SERVICE + "configureBlocking")
  public static void configureBlocking(HostThread caller, int fd, boolean blocking) {
    change(() -> Descriptors.of(caller).setBlocking(fd, blocking));
  }

  /** The pair only ever carries a wake-up from its second end to its first. */
  @Hook(SERVICE + "socketpair")
  public static void openPair(HostThread caller, int[] pair) {
    DescriptorCalls.PipeEnds ends = Descriptors.of(caller).pipe();
    pair[0] = ends.read();
    pair[1] = ends.write();
  }

  /** Waits until one of two descriptors can be read, and says how many can. */
  @Hook(SERVICE + "poll")
  public static int poll(HostThread caller, int first, int second) {
    DescriptorCalls calls = Descriptors.of(caller);
    int both = calls.epollCreate();
    int ready =
        ask(
            () -> {
              calls.epollSet(both, first, Poll.READABLE);
              calls.epollSet(both, second, Poll.READABLE);
              Descriptors.await(caller, calls.poll(both, Poll.READABLE), -1, false);
              return calls.epollReady(both, 2).size();
            });
    calls.close(both);
    return ready;
  }

  public static boolean isSimulated(HostThread caller, int fd) {
    return Descriptors.isSimulated(fd);
  }

  @Hook(value = UNIX + "read0", when = "isSimulated")
  public static int read(HostThread caller, int fd, long address, int length) {
    byte[] bytes = new byte[length];
    int count = Math.max(0, unlessBlocked(() -> Descriptors.of(caller).read(fd, bytes, 0, length)));
    Internals.write(address, bytes, 0, count);
    return count;
  }

  /** The JDK writes whatever its buffer holds, which must not show in a run. */
  @Hook(UNIX + "write0")
  public static int wakeUp(HostThread caller, int fd, long address, int length) {
    return unlessBlocked(() -> Descriptors.of(caller).write(fd, new byte[length], 0, length));
  }

  private static int unlessBlocked(SystemCalls.Call<Integer> call) {
    int count = ask(call);
    if (count == DescriptorCalls.WOULD_BLOCK) {
      throw UnixCalls.failure(Errno.EAGAIN);
    }
    return count;
  }
}
