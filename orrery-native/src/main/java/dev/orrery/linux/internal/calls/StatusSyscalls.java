package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.linux.internal.files.FileStatus;
import dev.orrery.linux.internal.files.Location;
import dev.orrery.linux.internal.files.Namespace;
import dev.orrery.linux.internal.files.RealFile;
import dev.orrery.linux.internal.files.RealFiles;
import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.os.internal.DiskSpace;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.PathNames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The calls that describe files, links, directories and the disk. */
final class StatusSyscalls {
  private static final int AT_EMPTY_PATH = 0x1000;
  private static final int X_OK = 1;
  private static final int W_OK = 2;
  private static final int EXECUTE_BITS = 0x49;
  private static final int READ_BITS = 0x124;
  private static final int OWNER_READS_AND_WRITES = 0x180;
  private static final int EXT4 = 0xef53;
  private static final int LONGEST_NAME = 255;

  /**
   * The bytes of a {@code linux_dirent64} before its name, and the most that it can have in all.
   */
  private static final int ENTRY_HEADER = 19;

  private static final int LONGEST_ENTRY = 280;
  private static final List<String> DOTS = List.of(".", "..");

  private StatusSyscalls() {}

  static void register(CallTable table) {
    table.command("stat", c -> c.memory().write(c.arg(1), status(c, c.path(0), true).toStruct()));
    table.command("lstat", c -> c.memory().write(c.arg(1), status(c, c.path(0), false).toStruct()));
    table.command("fstat", c -> c.memory().write(c.arg(1), status(c, c.intArg(0)).toStruct()));
    table.command("newfstatat", c -> c.memory().write(c.arg(2), statusAt(c).toStruct()));
    table.command("access", c -> access(c, c.path(0), c.intArg(1)));
    table.command("faccessat faccessat2", c -> access(c, c.pathAt(0), c.intArg(2)));
    table.query("readlink", c -> readLink(c, c.path(0), c.arg(1), c.intArg(2)));
    table.query("readlinkat", c -> readLink(c, c.pathAt(0), c.arg(2), c.intArg(3)));
    table.query("getdents64", StatusSyscalls::readDirectory);
    table.command("statfs", c -> describeDisk(c, status(c, c.path(0), true)));
    table.command("fstatfs", c -> describeDisk(c, status(c, c.intArg(0))));
    table.fail(Errno.ENOSYS, "statx");
  }

  static FileStatus status(Call c, String path, boolean follow) throws ErrnoException {
    return switch (c.locate(path, follow)) {
      case Location.OnDisk(String onDisk) -> FileStatus.of(c.files().stat(onDisk, follow));
      case Location.Mounted(String real) -> c.host().realFiles.status(real, follow);
      case Location.Descriptor(int fd) -> status(c, fd);
      case Location.Descriptors() -> FileStatus.MADE_UP_DIRECTORY;
      case Location.OwnProgram() -> status(c, c.process().program, true);
      case Location.Generated(String text) ->
          FileStatus.inMemory(1, FileStatus.REGULAR | READ_BITS, text.length());
      case Location.InMemory(String name) -> {
        RealFile file = c.host().namespace.sharedMemory().get(name);
        require(file != null, Errno.ENOENT);
        yield requireNonNull(file).status();
      }
    };
  }

  static FileStatus status(Call c, int fd) throws ErrnoException {
    RealFile real = c.realFile(fd);
    if (real != null) {
      return real.status();
    }
    return switch (c.kindOf(fd)) {
      case DISK -> FileStatus.of(c.files().fstat(fd));
      case TCP, UDP, UNIX ->
          FileStatus.inMemory(fd + 1L, FileStatus.SOCKET | OWNER_READS_AND_WRITES, 0);
      case PIPE, ANONYMOUS, EXTERNAL ->
          FileStatus.inMemory(fd + 1L, FileStatus.FIFO | OWNER_READS_AND_WRITES, 0);
    };
  }

  static boolean exists(Call c, String path) {
    try {
      status(c, path, false);
      return true;
    } catch (ErrnoException e) {
      return false;
    }
  }

  /** The form of a path with no links or dots. */
  static String realPath(Call c, String path) throws ErrnoException {
    return switch (c.locate(path, true)) {
      case Location.OnDisk(String onDisk) -> c.files().realpath(onDisk);
      case Location.OwnProgram() -> c.process().program;
      case Location.Mounted(String real) -> resolveMounted(c, real);
      default -> path;
    };
  }

  static boolean isExecutable(FileStatus status) {
    return (status.mode() & EXECUTE_BITS) != 0;
  }

  /** A link that leads out of all mounts keeps its own name. */
  private static String resolveMounted(Call c, String path) throws ErrnoException {
    try {
      String resolved = Path.of(path).toRealPath().toString();
      return c.host().setting.mounts().contains(resolved) ? resolved : PathNames.absolute(path);
    } catch (IOException e) {
      throw new ErrnoException(Errno.ENOENT);
    }
  }

  private static FileStatus statusAt(Call c) throws ErrnoException {
    String name = c.arg(1) == 0 ? "" : c.memory().readString(c.arg(1));
    return name.isEmpty() && c.has(3, AT_EMPTY_PATH)
        ? status(c, c.intArg(0))
        : status(c, c.absolute(c.intArg(0), name), !c.has(3, PathSyscalls.AT_SYMLINK_NOFOLLOW));
  }

  private static void access(Call c, String path, int wanted) throws ErrnoException {
    FileStatus status = status(c, path, true);
    require((wanted & X_OK) == 0 || isExecutable(status), Errno.EACCES);
    require(
        (wanted & W_OK) == 0 || !(c.locate(path, true) instanceof Location.Mounted), Errno.EROFS);
  }

  private static long readLink(Call c, String path, long address, int room) throws ErrnoException {
    String target =
        switch (c.locate(path, false)) {
          case Location.OnDisk(String onDisk) -> c.files().readlink(onDisk);
          case Location.Mounted(String real) -> c.host().realFiles.readLink(real);
          case Location.OwnProgram() -> c.process().program;
          default -> throw new ErrnoException(Errno.EINVAL);
        };
    require(room > 0, Errno.EINVAL);
    byte[] bytes = target.getBytes(UTF_8);
    int count = Math.min(room, bytes.length);
    c.memory().write(address, bytes, 0, count);
    return count;
  }

  private static long readDirectory(Call c) throws ErrnoException {
    int fd = c.intArg(0);
    require(c.intArg(2) >= LONGEST_ENTRY, Errno.EINVAL);
    String directory = c.pathOfDirectory(fd);
    RealFile real = c.realFile(fd);
    List<String> realNames = real == null ? List.of() : namesOutsideTheDisk(c, directory, fd);
    long position = FileSyscalls.position(c, fd);
    ByteBuffer entries =
        ProcessMemory.struct(Math.min(c.intArg(2), SyscallContext.LARGEST_TRANSFER));
    while (entries.remaining() >= LONGEST_ENTRY) {
      long index = position - DOTS.size();
      String name =
          index < 0
              ? DOTS.get((int) position)
              : real == null
                  ? c.files().readdir(fd)
                  : index < realNames.size() ? realNames.get((int) index) : null;
      if (name == null) {
        break;
      }
      putEntry(c, entries, directory, name, ++position);
    }
    FileSyscalls.seek(c, fd, position);
    c.memory().write(c.arg(1), entries.slice(0, entries.position()));
    return entries.position();
  }

  /** Descriptors are listed by their numbers, so that closing some meanwhile hides no others. */
  private static List<String> namesOutsideTheDisk(Call c, String directory, int fd)
      throws ErrnoException {
    return directory.equals(Namespace.DESCRIPTORS)
        ? IntStream.rangeClosed(0, IntStream.of(c.table().numbers()).max().orElse(fd))
            .mapToObj(Integer::toString)
            .toList()
        : RealFiles.list(directory);
  }

  private static void putEntry(
      Call c, ByteBuffer entries, String directory, String name, long next) {
    FileStatus status;
    try {
      status = status(c, directory + "/" + name, false);
    } catch (ErrnoException notThere) {
      return;
    }
    byte[] bytes = name.getBytes(UTF_8);
    int length = Math.ceilDiv(ENTRY_HEADER + bytes.length + 1, Long.BYTES) * Long.BYTES;
    int start = entries.position();
    entries
        .putLong(status.inode())
        .putLong(next)
        .putShort((short) length)
        .put((byte) (status.type() >> 12))
        .put(bytes);
    entries.position(start + length);
  }

  private static void describeDisk(Call c, FileStatus of) throws ErrnoException {
    DiskSpace space = c.files().statvfs();
    long total = space.total() / DiskSpace.BLOCK;
    long free = space.free() / DiskSpace.BLOCK;
    c.memory()
        .writeLongs(
            c.arg(1),
            EXT4,
            DiskSpace.BLOCK,
            total,
            free,
            free,
            total,
            total,
            of.device(),
            LONGEST_NAME,
            DiskSpace.BLOCK,
            0,
            0,
            0,
            0,
            0);
  }
}
