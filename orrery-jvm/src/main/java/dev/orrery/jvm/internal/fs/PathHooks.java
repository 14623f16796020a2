package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.OpenFlags;
import dev.orrery.os.internal.Stat;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The system calls beneath {@link Files}. Each takes its paths as addresses of C strings. */
public final class PathHooks {
  private static final String UNIX = "sun/nio/fs/UnixNativeDispatcher.";
  private static final long BILLION = 1_000_000_000;
  private static final int BLOCK = 4096;

  private PathHooks() {}

  public static boolean isSimulated(HostThread caller, long path) {
    return !HostFiles.isReal(caller, text(path));
  }

  public static boolean opensSimulated(HostThread caller, long path, int flags) {
    return OpenFlags.writes(flags)
        || (flags & (OpenFlags.O_CREAT | OpenFlags.O_TRUNC)) != 0
        || isSimulated(caller, path);
  }

  public static boolean isSimulatedNumber(HostThread caller, int fd) {
    return Descriptors.isSimulated(fd);
  }

  @Hook({"sun/nio/fs/UnixFileSystem.defaultDirectory", UNIX + "getcwd"})
  public static byte[] workingDirectory(HostThread caller) {
    return new byte[] {'/'};
  }

  /** Without these the JDK keeps to calls that take whole paths. */
  @Hook({
    UNIX + "openatSupported",
    UNIX + "xattrSupported",
    UNIX + "birthtimeSupported",
    "sun/nio/fs/UnixFileSystem.needToResolveAgainstDefaultDirectory"
  })
  public static boolean isSupported(HostThread caller) {
    return false;
  }

  @Hook(value = UNIX + "open0", when = "opensSimulated")
  public static int open(HostThread caller, long path, int flags, int permissions) {
    return ask(() -> HostFiles.of(caller).open(text(path), flags, permissions));
  }

  @Hook(UNIX + "mkdir0")
  public static void makeDirectory(HostThread caller, long path, int permissions) {
    change(() -> HostFiles.of(caller).mkdir(text(path), permissions));
  }

  @Hook(UNIX + "unlink0")
  public static void unlink(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).unlink(text(path)));
  }

  @Hook(UNIX + "rmdir0")
  public static void removeDirectory(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).rmdir(text(path)));
  }

  @Hook(UNIX + "rename0")
  public static void rename(HostThread caller, long from, long to) {
    change(() -> HostFiles.of(caller).rename(text(from), text(to)));
  }

  @Hook(value = UNIX + "realpath0", when = "isSimulated")
  public static byte[] realPath(HostThread caller, long path) {
    return ask(() -> HostFiles.of(caller).realpath(text(path))).getBytes(UTF_8);
  }

  @Hook(value = UNIX + "readlink0", when = "isSimulated")
  public static byte[] readLink(HostThread caller, long path) {
    return ask(() -> HostFiles.of(caller).readlink(text(path))).getBytes(UTF_8);
  }

  @Hook(UNIX + "strerror")
  public static byte[] words(HostThread caller, int number) {
    return Errno.of(number).map(Errno::description).orElse("Error " + number).getBytes(UTF_8);
  }

  // Attributes

  @Hook(value = UNIX + "access0", when = "isSimulated")
  public static int access(HostThread caller, long path) {
    return HostFiles.of(caller).typeOf(text(path)) == null ? Errno.ENOENT.number() : 0;
  }

  @Hook(value = UNIX + "stat0", when = "isSimulated")
  public static int stat(HostThread caller, long path, Object result) {
    try {
      describe(HostFiles.of(caller).stat(text(path)), result);
      return 0;
    } catch (ErrnoException e) {
      return e.errno().number();
    }
  }

  @Hook(value = UNIX + "lstat0", when = "isSimulated")
  public static void statOrThrow(HostThread caller, long path, Object result) {
    describe(ask(() -> HostFiles.of(caller).stat(text(path))), result);
  }

  @Hook(value = UNIX + "fstat0", when = "isSimulatedNumber")
  public static void statOpen(HostThread caller, int fd, Object result) {
    describe(ask(() -> HostFiles.of(caller).fstat(fd)), result);
  }

  private static void describe(Stat stat, Object result) {
    Internals.setInt(result, "st_mode", stat.mode());
    Internals.setInt(result, "st_nlink", 1);
    Internals.setLong(result, "st_ino", stat.inode());
    Internals.setLong(result, "st_size", stat.size());
    for (String time : List.of("st_atime", "st_mtime", "st_ctime")) {
      Internals.setLong(result, time + "_sec", Math.floorDiv(stat.modifiedNanos(), BILLION));
      Internals.setLong(result, time + "_nsec", Math.floorMod(stat.modifiedNanos(), BILLION));
    }
  }

  @Hook(UNIX + "chmod0")
  public static void permit(HostThread caller, long path, int permissions) {
    change(() -> HostFiles.of(caller).chmod(text(path), permissions));
  }

  @Hook(UNIX + "fchmod0")
  public static void permitOpen(HostThread caller, int fd, int permissions) {
    change(() -> HostFiles.of(caller).fchmod(fd, permissions));
  }

  @Hook(UNIX + "futimens0")
  public static void setTimesOpen(HostThread caller, int fd, long accessed, long modified) {
    change(() -> HostFiles.of(caller).futimens(fd, modified));
  }

  @Hook(UNIX + "utimensat0")
  public static void setTimes(
      HostThread caller, int directory, long path, long accessed, long modified) {
    change(() -> HostFiles.of(caller).utimens(text(path), modified));
  }

  /** Everything belongs to root. */
  @Hook({UNIX + "chown0", UNIX + "lchown0", UNIX + "fchown0"})
  public static void own(HostThread caller) {}

  @Hook({UNIX + "getpwuid", UNIX + "getgrgid"})
  public static byte[] ownerName(HostThread caller) {
    return "root".getBytes(UTF_8);
  }

  @Hook(UNIX + "flistxattr")
  public static int extendedAttributes(HostThread caller) {
    return 0;
  }

  // Directories

  @Hook(UNIX + "opendir0")
  public static long openDirectory(HostThread caller, long path) {
    return HostFiles.of(caller).openListing(ask(() -> HostFiles.list(caller, text(path))));
  }

  @Hook(UNIX + "readdir0")
  public static byte @Nullable [] nextName(HostThread caller, long directory) {
    try {
      String name = HostFiles.of(caller).readdir((int) directory);
      return name == null ? null : name.getBytes(UTF_8);
    } catch (ErrnoException e) {
      throw failure(e);
    }
  }

  @Hook(UNIX + "closedir")
  public static void closeDirectory(HostThread caller, long directory) {
    Descriptors.of(caller).close((int) directory);
  }

  // Copying

  @Hook("sun/nio/fs/LinuxNativeDispatcher.directCopy0")
  public static int copyDirectly(HostThread caller) {
    return ChannelHooks.NOT_THIS_TIME;
  }

  @Hook("sun/nio/fs/UnixFileSystem.bufferedCopy0")
  public static void copy(HostThread caller, int to, int from, long buffer, int size) {
    for (byte[] piece = readPiece(caller, from, buffer, size);
        piece.length > 0;
        piece = readPiece(caller, from, buffer, size)) {
      byte[] bytes = piece;
      change(() -> Descriptors.of(caller).write(to, bytes, 0, bytes.length));
    }
  }

  private static byte[] readPiece(HostThread caller, int fd, long buffer, int size) {
    if (!Descriptors.isSimulated(fd)) {
      Object count =
          Internals.call("sun.nio.fs.UnixNativeDispatcher", "read0", null, fd, buffer, size);
      return Internals.read(buffer, (Integer) requireNonNull(count));
    }
    byte[] bytes = new byte[size];
    return Arrays.copyOf(
        bytes, Math.max(0, ask(() -> Descriptors.of(caller).read(fd, bytes, 0, size))));
  }

  /** How much the JDK copies at a time, which it would ask the file system. */
  @Hook("sun/nio/fs/UnixFileSystem.temporaryBufferSize")
  public static int bufferSize(HostThread caller) {
    return 4 * BLOCK;
  }

  private static void change(SystemCalls.Action action) {
    try {
      action.make();
    } catch (ErrnoException e) {
      throw failure(e);
    }
  }

  private static <T> T ask(SystemCalls.Call<T> call) {
    try {
      return call.make();
    } catch (ErrnoException e) {
      throw failure(e);
    }
  }

  /** Throws the checked exception, private to the JDK, that these system calls declare. */
  private static Error failure(ErrnoException cause) {
    return Internals.raise(
        (Throwable) Internals.create("sun.nio.fs.UnixException", cause.errno().number()));
  }

  private static String text(long address) {
    int length = 0;
    while (UNSAFE.getByte(address + length) != 0) {
      length++;
    }
    return new String(Internals.read(address, length), UTF_8);
  }
}
