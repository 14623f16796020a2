package dev.orrery.jvm.internal.fs;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.DiskSpace;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.FileType;
import dev.orrery.os.internal.OpenFlags;
import dev.orrery.os.internal.PathNames;
import dev.orrery.os.internal.Stat;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The system calls beneath {@link File}. */
public final class FileHooks {
  private static final String SYSTEM = "java/io/UnixFileSystem.";
  private static final long PATH = Internals.offset(File.class, "path");
  private static final long MILLION = 1_000_000;
  private static final int ALL_PERMISSIONS = 0x1ff;

  // The bits of java.io.FileSystem.
  private static final int EXISTS = 1;
  private static final int REGULAR = 2;
  private static final int DIRECTORY = 4;
  private static final int EXECUTE = 1;
  private static final int WRITE = 2;
  private static final int TOTAL_SPACE = 0;

  private FileHooks() {}

  public static boolean isSimulated(HostThread caller, Object system, File file) {
    return !HostFiles.isReal(caller, path(file));
  }

  public static boolean isSimulatedPath(HostThread caller, Object system, String path) {
    return !HostFiles.isReal(caller, path);
  }

  @Hook(SYSTEM + "resolve(Ljava/io/File;)")
  public static String absolute(HostThread caller, Object system, File file) {
    return path(file).startsWith("/") ? path(file) : "/" + path(file);
  }

  @Hook(value = SYSTEM + "canonicalize0", when = "isSimulatedPath")
  public static String canonical(HostThread caller, Object system, String path) {
    // As in the JDK, links are followed in as much of the path as exists.
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      try {
        String start = HostFiles.of(caller).realpath(path.substring(0, end));
        return PathNames.absolute(start + path.substring(end));
      } catch (ErrnoException ignored) {
        // A shorter part may exist.
      }
    }
    return PathNames.absolute(path);
  }

  @Hook(value = SYSTEM + "getBooleanAttributes0", when = "isSimulated")
  public static int kind(HostThread caller, Object system, File file) {
    FileType type = HostFiles.of(caller).typeOf(path(file));
    return switch (type) {
      case null -> 0;
      case REGULAR -> EXISTS | REGULAR;
      case DIRECTORY -> EXISTS | DIRECTORY;
      default -> EXISTS;
    };
  }

  @Hook(value = SYSTEM + "checkAccess0", when = "isSimulated")
  public static boolean isAccessible(HostThread caller, Object system, File file, int access) {
    return succeeds(() -> HostFiles.of(caller).access(path(file), access == EXECUTE));
  }

  @Hook(value = SYSTEM + "getLastModifiedTime0", when = "isSimulated")
  public static long modified(HostThread caller, Object system, File file) {
    Stat stat = stat(caller, file);
    return stat == null ? 0 : stat.attributes().modified() / MILLION;
  }

  @Hook(value = SYSTEM + "getLength0", when = "isSimulated")
  public static long length(HostThread caller, Object system, File file) {
    try {
      return HostFiles.of(caller).sizeOf(path(file));
    } catch (ErrnoException e) {
      return 0;
    }
  }

  @Hook(SYSTEM + "list0")
  public static String @Nullable [] list(HostThread caller, Object system, File file) {
    try {
      return HostFiles.list(caller, path(file)).toArray(String[]::new);
    } catch (ErrnoException e) {
      return null;
    }
  }

  @Hook(SYSTEM + "createFileExclusively0")
  public static boolean create(HostThread caller, Object system, String path) throws IOException {
    int flags = OpenFlags.O_CREAT | OpenFlags.O_EXCL | OpenFlags.O_RDWR;
    try {
      int fd = HostFiles.of(caller).open(path, flags, StreamHooks.DEFAULT_PERMISSIONS);
      caller.process.os.descriptors().close(fd);
      return true;
    } catch (ErrnoException e) {
      if (e.errno() == Errno.EEXIST) {
        return false;
      }
      throw SystemCalls.toException(e);
    }
  }

  @Hook(SYSTEM + "createDirectory0")
  public static boolean makeDirectory(HostThread caller, Object system, File file) {
    return succeeds(() -> HostFiles.of(caller).mkdir(path(file), ALL_PERMISSIONS));
  }

  @Hook(SYSTEM + "delete0")
  public static boolean delete(HostThread caller, Object system, File file) {
    return succeeds(() -> HostFiles.of(caller).remove(path(file)));
  }

  @Hook(SYSTEM + "rename0")
  public static boolean rename(HostThread caller, Object system, File from, File to) {
    return succeeds(() -> HostFiles.of(caller).rename(path(from), path(to)));
  }

  @Hook(SYSTEM + "setLastModifiedTime0")
  public static boolean setModified(HostThread caller, Object system, File file, long millis) {
    Stat old = stat(caller, file);
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    return old != null
        && succeeds(
            () ->
                HostFiles.of(caller).utimens(path(file), true, old.attributes().accessed(), nanos));
  }

  @Hook(SYSTEM + "setPermission0")
  public static boolean permit(
      HostThread caller, Object system, File file, int access, boolean enable, boolean ownerOnly) {
    int bits = ownerOnly ? access << 6 : forAll(access);
    return succeeds(
        () -> {
          int old = HostFiles.of(caller).stat(path(file), true).attributes().permissions();
          HostFiles.of(caller).chmod(path(file), enable ? old | bits : old & ~bits);
        });
  }

  @Hook(SYSTEM + "setReadOnly0")
  public static boolean setReadOnly(HostThread caller, Object system, File file) {
    return permit(caller, system, file, WRITE, false, false);
  }

  @Hook(SYSTEM + "getSpace0")
  public static long space(HostThread caller, Object system, File file, int kind) {
    try {
      DiskSpace space = HostFiles.space(caller, path(file));
      return kind == TOTAL_SPACE ? space.total() : space.free();
    } catch (ErrnoException e) {
      return 0;
    }
  }

  @Hook(SYSTEM + "getNameMax0")
  public static long longestName(HostThread caller) {
    return 255;
  }

  private static int forAll(int access) {
    return access << 6 | access << 3 | access;
  }

  private static @Nullable Stat stat(HostThread caller, File file) {
    try {
      return HostFiles.of(caller).stat(path(file), true);
    } catch (ErrnoException e) {
      return null;
    }
  }

  private static boolean succeeds(SystemCalls.Action action) {
    try {
      action.make();
      return true;
    } catch (ErrnoException e) {
      return false;
    }
  }

  /** The path that the system would get, whatever a subclass says. */
  private static String path(File file) {
    return (String) Internals.UNSAFE.getReference(file, PATH);
  }
}
