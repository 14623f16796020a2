package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.os.Internals.UNSAFE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.jvm.internal.os.Descriptor;
import dev.orrery.jvm.internal.os.Descriptors;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.Internals;
import dev.orrery.jvm.internal.patch.Hook;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system calls beneath {@link Files}. Each takes its paths as addresses of C strings. */
public final class PathHooks {
  private static final String UNIX = "sun/nio/fs/UnixNativeDispatcher.";
  private static final long BILLION = 1_000_000_000;
  private static final int REGULAR = 0x8000;
  private static final int DIRECTORY = 0x4000;
  private static final int BLOCK = 4096;

  private interface SystemCall<T> {
    T make() throws IOException;
  }

  private static final class Listing extends Descriptor {
    final Iterator<String> names;

    Listing(List<String> names) {
      this.names = names.iterator();
    }
  }

  private PathHooks() {}

  public static boolean isSimulated(HostThread caller, long path) {
    return !HostFiles.of(caller).isReal(text(path));
  }

  public static boolean opensSimulated(HostThread caller, long path, int flags) {
    return OpenFile.writes(flags)
        || (flags & (OpenFile.CREATE | OpenFile.TRUNCATE)) != 0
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
    change(() -> HostFiles.of(caller).makeDirectory(text(path), permissions));
  }

  @Hook(UNIX + "unlink0")
  public static void unlink(HostThread caller, long path) {
    if (HostFiles.of(caller).find(text(path)) instanceof DirectoryNode) {
      throw failure(new Errno(Errno.Code.IS_DIRECTORY));
    }
    change(() -> HostFiles.of(caller).delete(text(path)));
  }

  @Hook(UNIX + "rmdir0")
  public static void removeDirectory(HostThread caller, long path) {
    if (HostFiles.of(caller).find(text(path)) instanceof FileNode) {
      throw failure(new Errno(Errno.Code.NOT_DIRECTORY));
    }
    change(() -> HostFiles.of(caller).delete(text(path)));
  }

  @Hook(UNIX + "rename0")
  public static void rename(HostThread caller, long from, long to) {
    change(() -> HostFiles.of(caller).rename(text(from), text(to)));
  }

  @Hook(value = UNIX + "realpath0", when = "isSimulated")
  public static byte[] realPath(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).existing(text(path)));
    return HostFiles.absolute(text(path)).getBytes(UTF_8);
  }

  @Hook(value = UNIX + "readlink0", when = "isSimulated")
  public static byte[] readLink(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).existing(text(path)));
    throw failure(new Errno(Errno.Code.INVALID));
  }

  @Hook(UNIX + "strerror")
  public static byte[] words(HostThread caller, int number) {
    return Stream.of(Errno.Code.values())
        .filter(code -> code.number == number)
        .map(code -> code.words)
        .findAny()
        .orElse("Error " + number)
        .getBytes(UTF_8);
  }

  // Attributes

  @Hook(value = UNIX + "access0", when = "isSimulated")
  public static int access(HostThread caller, long path) {
    return HostFiles.of(caller).find(text(path)) == null ? Errno.Code.NO_ENTRY.number : 0;
  }

  @Hook(value = UNIX + "stat0", when = "isSimulated")
  public static int stat(HostThread caller, long path, Object result) {
    HostFiles files = HostFiles.of(caller);
    try {
      describe(files.existing(text(path)), files.attributes(text(path)), result);
      return 0;
    } catch (Errno e) {
      return e.code.number;
    }
  }

  @Hook(value = UNIX + "lstat0", when = "isSimulated")
  public static void statOrThrow(HostThread caller, long path, Object result) {
    HostFiles files = HostFiles.of(caller);
    change(() -> describe(files.existing(text(path)), files.attributes(text(path)), result));
  }

  @Hook(value = UNIX + "fstat0", when = "isSimulatedNumber")
  public static void statOpen(HostThread caller, int fd, Object result) {
    OpenFile file = file(caller, fd);
    describe(file.inode, file.attributes, result);
  }

  private static void describe(Inode inode, Attributes attributes, Object result) {
    Internals.setInt(
        result,
        "st_mode",
        (inode instanceof FileNode ? REGULAR : DIRECTORY) | attributes.permissions);
    Internals.setInt(result, "st_nlink", 1);
    Internals.setLong(result, "st_ino", attributes.inode);
    Internals.setLong(result, "st_size", HostFiles.length(inode));
    for (String time : List.of("st_atime", "st_mtime", "st_ctime")) {
      Internals.setLong(result, time + "_sec", Math.floorDiv(attributes.modifiedNanos, BILLION));
      Internals.setLong(result, time + "_nsec", Math.floorMod(attributes.modifiedNanos, BILLION));
    }
  }

  @Hook(UNIX + "chmod0")
  public static void permit(HostThread caller, long path, int permissions) {
    attributes(caller, path).permissions = permissions & 0xfff;
  }

  @Hook(UNIX + "fchmod0")
  public static void permitOpen(HostThread caller, int fd, int permissions) {
    file(caller, fd).attributes.permissions = permissions & 0xfff;
  }

  @Hook(UNIX + "futimens0")
  public static void setTimesOpen(HostThread caller, int fd, long accessed, long modified) {
    file(caller, fd).attributes.modifiedNanos = modified;
  }

  @Hook(UNIX + "utimensat0")
  public static void setTimes(
      HostThread caller, int directory, long path, long accessed, long modified) {
    attributes(caller, path).modifiedNanos = modified;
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
    return caller.process.descriptors.add(
        new Listing(ask(() -> HostFiles.of(caller).list(text(path)))));
  }

  @Hook(UNIX + "readdir0")
  public static byte @Nullable [] nextName(HostThread caller, long directory) {
    Iterator<String> names =
        ask(() -> caller.process.descriptors.get((int) directory, Listing.class)).names;
    return names.hasNext() ? names.next().getBytes(UTF_8) : null;
  }

  @Hook(UNIX + "closedir")
  public static void closeDirectory(HostThread caller, long directory) {
    caller.process.descriptors.close((int) directory);
  }

  // Copying

  @Hook("sun/nio/fs/LinuxNativeDispatcher.directCopy0")
  public static int copyDirectly(HostThread caller) {
    return ChannelHooks.NOT_THIS_TIME;
  }

  @Hook("sun/nio/fs/UnixFileSystem.bufferedCopy0")
  public static void copy(HostThread caller, int to, int from, long buffer, int size) {
    OpenFile target = file(caller, to);
    for (byte[] piece = readPiece(caller, from, buffer, size);
        piece.length > 0;
        piece = readPiece(caller, from, buffer, size)) {
      byte[] bytes = piece;
      change(() -> target.write(bytes, 0, bytes.length));
    }
  }

  private static byte[] readPiece(HostThread caller, int fd, long buffer, int size) {
    if (!Descriptors.isSimulated(fd)) {
      Object count =
          Internals.call("sun.nio.fs.UnixNativeDispatcher", "read0", null, fd, buffer, size);
      return Internals.read(buffer, (Integer) requireNonNull(count));
    }
    byte[] bytes = new byte[size];
    return Arrays.copyOf(bytes, Math.max(0, ask(() -> file(caller, fd).read(bytes, 0, size))));
  }

  /** How much the JDK copies at a time, which it would ask the file system. */
  @Hook("sun/nio/fs/UnixFileSystem.temporaryBufferSize")
  public static int bufferSize(HostThread caller) {
    return 4 * BLOCK;
  }

  private static OpenFile file(HostThread caller, int fd) {
    return ask(() -> caller.process.descriptors.get(fd, OpenFile.class));
  }

  private static Attributes attributes(HostThread caller, long path) {
    change(() -> HostFiles.of(caller).requireWritable(text(path)));
    return ask(() -> HostFiles.of(caller).attributes(text(path)));
  }

  private static void change(HostFiles.Change change) {
    try {
      change.apply();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static <T> T ask(SystemCall<T> call) {
    try {
      return call.make();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Throws the checked exception, private to the JDK, that these system calls declare. */
  private static Error failure(IOException cause) {
    return Internals.raise(
        (Throwable) Internals.create("sun.nio.fs.UnixException", Errno.of(cause)));
  }

  private static String text(long address) {
    int length = 0;
    while (UNSAFE.getByte(address + length) != 0) {
      length++;
    }
    return new String(Internals.read(address, length), UTF_8);
  }
}
