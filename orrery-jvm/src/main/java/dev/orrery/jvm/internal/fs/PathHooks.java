package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.fs.UnixCalls.UNIX;
import static dev.orrery.jvm.internal.fs.UnixCalls.ask;
import static dev.orrery.jvm.internal.fs.UnixCalls.change;
import static dev.orrery.jvm.internal.fs.UnixCalls.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.os.internal.DiskSpace;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.FileCalls;
import dev.orrery.os.internal.OpenFlags;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The system calls beneath {@code Files} that open, name, list and copy. */
public final class PathHooks {
  private static final int AT_REMOVEDIR = 0x200;

  // These two differ between processors.
  private static final int DIRECT = Internals.constant("sun.nio.fs.UnixConstants", "O_DIRECT");
  private static final int NOFOLLOW = Internals.constant("sun.nio.fs.UnixConstants", "O_NOFOLLOW");

  private PathHooks() {}

  public static boolean isSimulated(HostThread caller, long path) {
    return !HostFiles.isReal(caller, text(path));
  }

  public static boolean opensSimulated(HostThread caller, long path, int flags) {
    return OpenFlags.writes(flags)
        || (flags & (OpenFlags.O_CREAT | OpenFlags.O_TRUNC)) != 0
        || isSimulated(caller, path);
  }

  public static boolean listsReal(
      HostThread caller, Object provider, @Nullable Path path, @Nullable Object filter) {
    return path != null && filter != null && HostFiles.isReal(caller, path.toString());
  }

  @Hook({"sun/nio/fs/UnixFileSystem.defaultDirectory", UNIX + "getcwd"})
  public static byte[] workingDirectory(HostThread caller) {
    return new byte[] {'/'};
  }

  /** What the JDK has found out about the real machine must not show. */
  @Hook({UNIX + "openatSupported", UNIX + "birthtimeSupported"})
  public static boolean has(HostThread caller) {
    return true;
  }

  @Hook({
    UNIX + "xattrSupported",
    UNIX + "fchmodatNoFollowSupported",
    "sun/nio/fs/UnixFileSystem.needToResolveAgainstDefaultDirectory"
  })
  public static boolean lacks(HostThread caller) {
    return false;
  }

  @Hook(value = UNIX + "open0", when = "opensSimulated")
  public static int open(HostThread caller, long path, int flags, int permissions) {
    return ask(() -> HostFiles.of(caller).open(text(path), kernelFlags(flags), permissions));
  }

  @Hook(UNIX + "openat0")
  public static int openAt(
      HostThread caller, int directory, long path, int flags, int permissions) {
    return ask(
        () ->
            HostFiles.of(caller)
                .open(text(caller, directory, path), kernelFlags(flags), permissions));
  }

  private static int kernelFlags(int flags) {
    return (flags & ~DIRECT & ~NOFOLLOW)
        | ((flags & DIRECT) == 0 ? 0 : OpenFlags.O_DIRECT)
        | ((flags & NOFOLLOW) == 0 ? 0 : OpenFlags.O_NOFOLLOW);
  }

  @Hook(UNIX + "mkdir0")
  public static void makeDirectory(HostThread caller, long path, int permissions) {
    change(() -> HostFiles.of(caller).mkdir(text(path), permissions));
  }

  @Hook(UNIX + "link0")
  public static void link(HostThread caller, long existing, long path) {
    change(() -> HostFiles.of(caller).link(text(existing), text(path)));
  }

  @Hook(UNIX + "symlink0")
  public static void linkSymbolically(HostThread caller, long target, long path) {
    if (HostFiles.isReal(caller, text(target))) {
      caller.process.refuse("a symbolic link to the real file " + text(target));
    }
    change(() -> HostFiles.of(caller).symlink(text(target), text(path)));
  }

  @Hook(UNIX + "unlink0")
  public static void unlink(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).unlink(text(path)));
  }

  @Hook(UNIX + "rmdir0")
  public static void removeDirectory(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).rmdir(text(path)));
  }

  @Hook(UNIX + "unlinkat0")
  public static void removeAt(HostThread caller, int directory, long path, int flags) {
    String whole = ask(() -> text(caller, directory, path));
    FileCalls files = HostFiles.of(caller);
    change((flags & AT_REMOVEDIR) == 0 ? () -> files.unlink(whole) : () -> files.rmdir(whole));
  }

  @Hook(UNIX + "rename0")
  public static void rename(HostThread caller, long from, long to) {
    change(() -> HostFiles.of(caller).rename(text(from), text(to)));
  }

  @Hook(UNIX + "renameat0")
  public static void renameAt(HostThread caller, int source, long from, int target, long to) {
    change(() -> HostFiles.of(caller).rename(text(caller, source, from), text(caller, target, to)));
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

  // Directories

  /** A real directory gets a plain stream, through which nothing in it can be changed. */
  @Hook(value = "sun/nio/fs/UnixFileSystemProvider.newDirectoryStream", when = "listsReal")
  public static Object listReal(HostThread caller, Object provider, Path path, Object filter)
      throws IOException {
    try {
      long stream = HostFiles.of(caller).openListing(HostFiles.list(caller, path.toString()));
      return Internals.create("sun.nio.fs.UnixDirectoryStream", path, stream, filter);
    } catch (ErrnoException e) {
      throw e.errno() == Errno.ENOTDIR
          ? new NotDirectoryException(path.toString())
          : new NoSuchFileException(path.toString());
    }
  }

  @Hook(UNIX + "opendir0")
  public static long openDirectory(HostThread caller, long path) {
    return HostFiles.of(caller).openListing(ask(() -> HostFiles.list(caller, text(path))));
  }

  /** The JDK duplicates a descriptor only to make a directory stream of it. */
  @Hook(UNIX + "dup")
  public static int duplicate(HostThread caller, int fd) {
    return ask(() -> HostFiles.of(caller).reopenDirectory(fd));
  }

  @Hook(UNIX + "fdopendir")
  public static long streamOf(HostThread caller, int fd) {
    return fd;
  }

  @Hook(UNIX + "readdir0")
  public static byte @Nullable [] nextName(HostThread caller, long directory) {
    try {
      String name = HostFiles.of(caller).readdir((int) directory);
      return name == null ? null : name.getBytes(UTF_8);
    } catch (ErrnoException e) {
      throw UnixCalls.failure(e.errno());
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
      change(() -> HostFiles.writeAll(caller, () -> to, bytes, 0, bytes.length));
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
    return 4 * DiskSpace.BLOCK;
  }
}
