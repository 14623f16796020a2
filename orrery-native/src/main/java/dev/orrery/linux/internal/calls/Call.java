package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;
import static dev.orrery.os.internal.OpenFlags.O_CLOEXEC;
import static dev.orrery.os.internal.OpenFlags.O_NONBLOCK;

import dev.orrery.linux.internal.files.FileStatus;
import dev.orrery.linux.internal.files.Location;
import dev.orrery.linux.internal.files.RealFile;
import dev.orrery.linux.internal.process.Deadline;
import dev.orrery.linux.internal.process.GuestClock;
import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.GuestThread;
import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.linux.internal.ptrace.Registers;
import dev.orrery.os.internal.Description;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.DescriptorTable;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.FileCalls;
import dev.orrery.os.internal.PathNames;
import dev.orrery.os.internal.SocketCalls;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A system call that a thread has entered. Its arguments are numbered from 0. */
public record Call(SyscallContext host, GuestThread thread, Registers registers) {
  static final int AT_FDCWD = -100;
  static final long SECOND = 1_000_000_000;
  static final long MICROSECOND = 1_000;

  private static final long TIMER_SLACK = 50 * MICROSECOND;

  long arg(int index) {
    return registers.argument(index);
  }

  int intArg(int index) {
    return (int) arg(index);
  }

  /** Whether an argument has any of some bits. */
  boolean has(int index, long bits) {
    return (arg(index) & bits) != 0;
  }

  GuestProcess process() {
    return thread.process;
  }

  ProcessMemory memory() {
    return thread.tracee.memory();
  }

  GuestClock clock() {
    return host.clock;
  }

  DescriptorTable table() {
    return thread.process.os.table();
  }

  DescriptorCalls descriptors() {
    return thread.process.os.descriptors();
  }

  FileCalls files() {
    return thread.process.os.files();
  }

  SocketCalls sockets() {
    return thread.process.os.sockets();
  }

  Description.Kind kindOf(int fd) throws ErrnoException {
    return table().description(fd).kind();
  }

  /** What a descriptor refers to, if the real kernel holds that. */
  @Nullable RealFile realFile(int fd) {
    return table().external(fd) instanceof RealFile file ? file : null;
  }

  /** The absolute form of the path that an argument points to. */
  String path(int index) throws ErrnoException {
    return absolute(AT_FDCWD, memory().readString(arg(index)));
  }

  /** The same for two arguments, a directory's descriptor and a path. */
  String pathAt(int index) throws ErrnoException {
    return absolute(intArg(index), memory().readString(arg(index + 1)));
  }

  String absolute(int directory, String path) throws ErrnoException {
    require(!path.isEmpty(), Errno.ENOENT);
    if (path.startsWith("/")) {
      return path;
    }
    String start = directory == AT_FDCWD ? process().directory : pathOfDirectory(directory);
    return start.endsWith("/") ? start + path : start + "/" + path;
  }

  String pathOfDirectory(int fd) throws ErrnoException {
    RealFile real = realFile(fd);
    if (real != null) {
      require(real.status().type() == FileStatus.DIRECTORY, Errno.ENOTDIR);
      return real.path();
    }
    return PathNames.absolute(files().pathAt(fd, "."));
  }

  Location locate(String path, boolean follow) throws ErrnoException {
    return host.namespace.locate(process(), path, follow);
  }

  /** Applies {@code O_CLOEXEC} and {@code O_NONBLOCK} to a new descriptor, and returns it. */
  int opened(int fd, int flags) throws ErrnoException {
    table().setCloseOnExec(fd, (flags & O_CLOEXEC) != 0);
    if ((flags & O_NONBLOCK) != 0) {
      descriptors().setBlocking(fd, false);
    }
    return fd;
  }

  /** Reads a {@code timespec} as nanoseconds, or a {@code timeval} if the unit is a microsecond. */
  long readTime(long address, long unit) throws ErrnoException {
    ByteBuffer time = memory().readStruct(address, 2 * Long.BYTES);
    long seconds = time.getLong();
    long fraction = time.getLong();
    require(seconds >= 0 && fraction >= 0 && fraction < SECOND / unit, Errno.EINVAL);
    return seconds >= GuestClock.LONGEST / SECOND
        ? GuestClock.LONGEST
        : seconds * SECOND + fraction * unit;
  }

  /** The inverse, unless the address is null. */
  void writeTime(long address, long nanos, long unit) throws ErrnoException {
    memory().writeLongs(address, nanos / SECOND, nanos % SECOND / unit);
  }

  /**
   * When a wait of so many nanoseconds ends, which as on Linux is 50 µs late or a little more. A
   * negative one never does.
   */
  Deadline timeout(long nanos) {
    if (nanos < 0) {
      return Deadline.NEVER;
    }
    return clock()
        .after(
            nanos == 0
                ? 0
                : nanos + TIMER_SLACK + host.setting.lateness().nextLong(TIMER_SLACK / 2));
  }

  /** The same for a {@code timespec}, or a null pointer for none. */
  Deadline timeoutAt(long address) throws ErrnoException {
    return timeout(address == 0 ? -1 : readTime(address, 1));
  }

  /** The set of signals at an address, unless that is null. */
  OptionalLong signalsAt(long address) throws ErrnoException {
    return address == 0 ? OptionalLong.empty() : OptionalLong.of(memory().readLong(address));
  }
}
