package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.patch.Hook.Kind.BEFORE;
import static dev.orrery.jvm.internal.runtime.Descriptors.openNumber;
import static dev.orrery.jvm.internal.runtime.SystemCalls.call;
import static dev.orrery.jvm.internal.runtime.SystemCalls.run;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.os.internal.DiskSpace;
import dev.orrery.os.internal.FileType;
import java.io.FileDescriptor;
import java.io.IOException;

/** The system calls beneath {@code FileChannel}, other than plain reads, writes and mappings. */
public final class ChannelHooks {
  /** Tells the JDK to do by itself, this once, what it asked the system for. */
  static final int NOT_THIS_TIME = -6;

  private static final String FILE = "sun/nio/ch/UnixFileDispatcherImpl.";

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
    caller.copyToMemory(address, bytes, 0, Math.max(count, 0));
    return count;
  }

  @Hook(FILE + "pwrite0")
  public static int writeAt(
      HostThread caller, FileDescriptor fd, long address, int length, long position)
      throws IOException {
    byte[] bytes = Internals.read(address, length);
    return call(() -> HostFiles.of(caller).pwrite(openNumber(fd), position, bytes, 0, length));
  }

  @Hook(
      value = {FILE + "write", FILE + "pwrite"},
      kind = BEFORE)
  public static void awaitDisk(HostThread caller, Object dispatcher, FileDescriptor fd) {
    awaitDiskToGather(caller, fd);
  }

  /** The wait must come before the JDK fills its vectors, which belong to the real thread. */
  @Hook(
      value = "sun/nio/ch/IOUtil.write(Ljava/io/FileDescriptor;[Ljava/nio/ByteBuffer;IIZZ",
      kind = BEFORE)
  public static void awaitDiskToGather(HostThread caller, FileDescriptor fd) {
    caller.process.diskWaits.beforeWrite(caller, Descriptors.number(fd));
  }

  /** It returns the size to which the JDK then holds transfers. */
  @Hook(value = FILE + "setDirect0", when = "isSimulated")
  public static int bypassCache(HostThread caller, FileDescriptor fd) {
    return DiskSpace.BLOCK;
  }

  @Hook(value = FILE + "force0", when = "isSimulated")
  public static int force(HostThread caller, FileDescriptor fd, boolean metadata)
      throws IOException {
    run(() -> HostFiles.sync(caller, openNumber(fd), metadata));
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
    return call(() -> HostFiles.of(caller).sizeOf(openNumber(fd)));
  }

  @Hook(FILE + "isOther0")
  public static boolean isDevice(HostThread caller, FileDescriptor fd) {
    return HostFiles.of(caller).typeOf(Descriptors.number(fd)) == FileType.DEVICE;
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
    deviceAndInode[1] = call(() -> HostFiles.of(caller).fstat(openNumber(fd))).inode();
  }
}
