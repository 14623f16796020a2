package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.patch.Hook.Kind.AFTER;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.jvm.internal.os.Descriptors;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.Internals;
import dev.orrery.jvm.internal.patch.Hook;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.List;

/** The system calls beneath {@link FileChannel}, other than plain reads and writes. */
public final class ChannelHooks {
  /** Tells the JDK to do by itself, this once, what it asked the system for. */
  static final int NOT_THIS_TIME = -6;

  private static final String FILE = "sun/nio/ch/UnixFileDispatcherImpl.";
  private static final int MAP_SHARED = 1;
  private static final int MAP_PRIVATE = 2;

  private ChannelHooks() {}

  public static boolean isSimulated(HostThread caller, FileDescriptor fd) {
    return Descriptors.isSimulated(Descriptors.number(fd));
  }

  @Hook(value = FILE + "pread0", when = "isSimulated")
  public static int readAt(
      HostThread caller, FileDescriptor fd, long address, int length, long position)
      throws IOException {
    byte[] bytes = new byte[length];
    int count = file(caller, fd).readAt(position, bytes, 0, length);
    Internals.write(address, bytes, 0, Math.max(count, 0));
    return count;
  }

  @Hook(FILE + "pwrite0")
  public static int writeAt(
      HostThread caller, FileDescriptor fd, long address, int length, long position)
      throws IOException {
    file(caller, fd).writeAt(position, Internals.read(address, length), 0, length);
    return length;
  }

  @Hook(value = FILE + "force0", when = "isSimulated")
  public static int force(HostThread caller, FileDescriptor fd) throws IOException {
    file(caller, fd).sync();
    return 0;
  }

  @Hook(value = FILE + "seek0", when = "isSimulated")
  public static long seek(HostThread caller, FileDescriptor fd, long position) throws IOException {
    OpenFile file = file(caller, fd);
    if (position >= 0) {
      file.position = position;
    }
    return file.position;
  }

  @Hook(FILE + "truncate0")
  public static int truncate(HostThread caller, FileDescriptor fd, long length) throws IOException {
    file(caller, fd).resize(length);
    return 0;
  }

  @Hook(value = FILE + "size0", when = "isSimulated")
  public static long size(HostThread caller, FileDescriptor fd) throws IOException {
    return file(caller, fd).length();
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
    deviceAndInode[1] = file(caller, fd).attributes.inode;
  }

  // Mapping

  @Hook(FILE + "allocationGranularity0")
  public static long pageSize(HostThread caller) {
    return Internals.UNSAFE.pageSize();
  }

  /** The memory is really mapped, from no file, because the JDK's cleaner will really unmap it. */
  @Hook(value = FILE + "map0", when = "isSimulated")
  public static long map(HostThread caller, FileDescriptor fd, int mode, long position, long length)
      throws IOException {
    FileNode file = file(caller, fd).file();
    if (length > Integer.MAX_VALUE - Long.BYTES) {
      caller.process.refuse("mapping more than 2 GB at once");
    }
    HostFiles.of(caller).writeBackMappings();
    long address;
    try (FileInputStream zeros = new FileInputStream("/dev/zero")) {
      Object mapped =
          Internals.call(
              "sun.nio.ch.UnixFileDispatcherImpl",
              "map0",
              null,
              zeros.getFD(),
              MAP_PRIVATE,
              0L,
              length,
              false);
      address = (Long) requireNonNull(mapped);
    }
    Mapping mapping = new Mapping(file, position, address, (int) length);
    if (mode <= MAP_SHARED) {
      HostFiles.of(caller).mappings.add(mapping);
    }
    return address;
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
    HostFiles.of(caller).writeBackMappings();
    HostFiles.of(caller).mappings.removeIf(mapping -> mapping.address == address);
    return (Integer)
        requireNonNull(
            Internals.call("sun.nio.ch.UnixFileDispatcherImpl", "unmap0", null, address, length));
  }

  @Hook("java/nio/MappedMemoryUtils.force0")
  public static void forceMapping(HostThread caller, Object fd, long address) throws IOException {
    for (Mapping mapping : List.copyOf(HostFiles.of(caller).mappings)) {
      if (mapping.contains(address)) {
        HostFiles.of(caller).sync(mapping.file);
      }
    }
  }

  @Hook({"java/nio/MappedMemoryUtils.load0", "java/nio/MappedMemoryUtils.unload0"})
  public static void advise(HostThread caller) {}

  @Hook("java/nio/MappedMemoryUtils.isLoaded0")
  public static boolean isLoaded(HostThread caller) {
    return true;
  }

  private static OpenFile file(HostThread caller, FileDescriptor fd) throws IOException {
    return caller.process.descriptors.get(fd, OpenFile.class);
  }
}
