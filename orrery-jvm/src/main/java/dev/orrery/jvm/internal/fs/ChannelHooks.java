package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.patch.Hook.Kind.AFTER;
import static dev.orrery.jvm.internal.runtime.Descriptors.openNumber;
import static dev.orrery.jvm.internal.runtime.SystemCalls.call;
import static dev.orrery.jvm.internal.runtime.SystemCalls.run;
import static java.util.Objects.requireNonNull;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.os.internal.Stat;
import java.io.FileDescriptor;
import java.io.IOException;

/** The system calls beneath {@link FileChannel}, other than plain reads and writes. */
public final class ChannelHooks {
  /** Tells the JDK to do by itself, this once, what it asked the system for. */
  static final int NOT_THIS_TIME = -6;

  private static final String FILE = "sun/nio/ch/UnixFileDispatcherImpl.";
  private static final int MAP_SHARED = 1;

  private ChannelHooks() {}

  public static boolean isSimulated(HostThread caller, FileDescriptor fd) {
    return Descriptors.isSimulated(Descriptors.number(fd));
  }

  @Hook(value = FILE + "pread0", when = "isSimulated")
  public static int readAt(
      HostThread caller, FileDescriptor fd, long address, int length, long position)
      throws IOException {
    byte[] bytes = new byte[length];
    int count = call(() -> HostFiles.of(caller).pread(openNumber(fd), position, bytes, 0, length));
    Internals.write(address, bytes, 0, Math.max(count, 0));
    return count;
  }

  @Hook(FILE + "pwrite0")
  public static int writeAt(
      HostThread caller, FileDescriptor fd, long address, int length, long position)
      throws IOException {
    byte[] bytes = Internals.read(address, length);
    run(() -> HostFiles.of(caller).pwrite(openNumber(fd), position, bytes, 0, length));
    return length;
  }

  @Hook(value = FILE + "force0", when = "isSimulated")
  public static int force(HostThread caller, FileDescriptor fd) throws IOException {
    run(() -> HostFiles.of(caller).fsync(openNumber(fd)));
    return 0;
  }

  @Hook(value = FILE + "seek0", when = "isSimulated")
  public static long seek(HostThread caller, FileDescriptor fd, long position) throws IOException {
    if (position >= 0) {
      run(() -> HostFiles.of(caller).seek(openNumber(fd), position));
    }
    return call(() -> HostFiles.of(caller).position(openNumber(fd)));
  }

  @Hook(FILE + "truncate0")
  public static int truncate(HostThread caller, FileDescriptor fd, long length) throws IOException {
    run(() -> HostFiles.of(caller).ftruncate(openNumber(fd), length));
    return 0;
  }

  @Hook(value = FILE + "size0", when = "isSimulated")
  public static long size(HostThread caller, FileDescriptor fd) throws IOException {
    return stat(caller, fd).size();
  }

  @Hook(FILE + "isOther0")
  public static boolean isDevice(HostThread caller) {
    return false;
  }

  /** No other process shares the disk, and the JDK itself keeps a process's own locks apart. */
  @Hook({FILE + "lock0", "sun/nio/fs/LinuxNativeDispatcher.posix_fadvise"})
  public static int grant(HostThread caller) {
    return 0;
  }

  @Hook(FILE + "release0")
  public static void release(HostThread caller) {}

  @Hook({
    "sun/nio/ch/FileDispatcherImpl.transferTo0",
    "sun/nio/ch/FileDispatcherImpl.transferFrom0"
  })
  public static long transfer(HostThread caller) {
    return NOT_THIS_TIME;
  }

  @Hook(value = "sun/nio/ch/FileKey.init", when = "isSimulated")
  public static void identify(HostThread caller, FileDescriptor fd, long[] deviceAndInode)
      throws IOException {
    deviceAndInode[1] = stat(caller, fd).inode();
  }

  // Mapping

  @Hook(FILE + "allocationGranularity0")
  public static long pageSize(HostThread caller) {
    return Internals.UNSAFE.pageSize();
  }

  @Hook(value = FILE + "map0", when = "isSimulated")
  public static long map(HostThread caller, FileDescriptor fd, int mode, long position, long length)
      throws IOException {
    if (length > Integer.MAX_VALUE - Long.BYTES) {
      caller.process.refuse("mapping more than 2 GB at once");
    }
    return call(
        () ->
            HostFiles.of(caller).mmap(openNumber(fd), position, (int) length, mode <= MAP_SHARED));
  }

  @Hook(
      value = "sun/nio/ch/FileChannelImpl.map(Ljava/nio/channels/FileChannel$MapMode;JJ)",
      kind = AFTER)
  public static Object retain(HostThread caller, Object buffer) {
    caller.process.retained.add(buffer);
    return buffer;
  }

  @Hook(FILE + "unmap0")
  public static int unmap(HostThread caller, long address, long length) {
    HostFiles.of(caller).munmap(address);
    return (Integer)
        requireNonNull(
            Internals.call("sun.nio.ch.UnixFileDispatcherImpl", "unmap0", null, address, length));
  }

  @Hook("java/nio/MappedMemoryUtils.force0")
  public static void forceMapping(HostThread caller, Object fd, long address) throws IOException {
    run(() -> HostFiles.of(caller).msync(address));
  }

  @Hook({"java/nio/MappedMemoryUtils.load0", "java/nio/MappedMemoryUtils.unload0"})
  public static void advise(HostThread caller) {}

  @Hook("java/nio/MappedMemoryUtils.isLoaded0")
  public static boolean isLoaded(HostThread caller) {
    return true;
  }

  private static Stat stat(HostThread caller, FileDescriptor fd) throws IOException {
    return call(() -> HostFiles.of(caller).fstat(openNumber(fd)));
  }
}
