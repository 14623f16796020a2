package dev.orrery.jvm.internal.fs;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.Internals;
import dev.orrery.jvm.internal.patch.Hook;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The system calls beneath {@link File}. */
public final class FileHooks {
  /** What the disk says of its size, and of its free space. */
  static final long SPACE = 1L << 36;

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

  private FileHooks() {}

  public static boolean isSimulated(HostThread caller, Object system, File file) {
    return !HostFiles.of(caller).isReal(path(file));
  }

  public static boolean isSimulatedPath(HostThread caller, Object system, String path) {
    return !HostFiles.of(caller).isReal(path);
  }

  @Hook(SYSTEM + "resolve(Ljava/io/File;)")
  public static String absolute(HostThread caller, Object system, File file) {
    return path(file).startsWith("/") ? path(file) : "/" + path(file);
  }

  @Hook(value = SYSTEM + "canonicalize0", when = "isSimulatedPath")
  public static String canonical(HostThread caller, Object system, String path) {
    return HostFiles.absolute(path);
  }

  @Hook(value = SYSTEM + "getBooleanAttributes0", when = "isSimulated")
  public static int kind(HostThread caller, Object system, File file) {
    Inode inode = HostFiles.of(caller).find(path(file));
    return inode == null ? 0 : EXISTS | (inode instanceof FileNode ? REGULAR : DIRECTORY);
  }

  @Hook(value = SYSTEM + "checkAccess0", when = "isSimulated")
  public static boolean isAccessible(HostThread caller, Object system, File file, int access) {
    Attributes attributes = attributes(caller, file);
    return attributes != null
        && (access != EXECUTE || (attributes.permissions & forAll(EXECUTE)) != 0);
  }

  @Hook(value = SYSTEM + "getLastModifiedTime0", when = "isSimulated")
  public static long modified(HostThread caller, Object system, File file) {
    Attributes attributes = attributes(caller, file);
    return attributes == null ? 0 : attributes.modifiedNanos / MILLION;
  }

  @Hook(value = SYSTEM + "getLength0", when = "isSimulated")
  public static long length(HostThread caller, Object system, File file) {
    Inode inode = HostFiles.of(caller).find(path(file));
    return inode == null ? 0 : HostFiles.length(inode);
  }

  @Hook(SYSTEM + "list0")
  public static String @Nullable [] list(HostThread caller, Object system, File file) {
    try {
      return HostFiles.of(caller).list(path(file)).toArray(String[]::new);
    } catch (IOException e) {
      return null;
    }
  }

  @Hook(SYSTEM + "createFileExclusively0")
  public static boolean create(HostThread caller, Object system, String path) throws IOException {
    if (HostFiles.of(caller).find(path) != null) {
      return false;
    }
    caller.process.descriptors.close(
        HostFiles.of(caller).open(path, OpenFile.CREATE, StreamHooks.DEFAULT_PERMISSIONS));
    return true;
  }

  @Hook(SYSTEM + "createDirectory0")
  public static boolean makeDirectory(HostThread caller, Object system, File file) {
    return succeeds(() -> HostFiles.of(caller).makeDirectory(path(file), ALL_PERMISSIONS));
  }

  @Hook(SYSTEM + "delete0")
  public static boolean delete(HostThread caller, Object system, File file) {
    return succeeds(() -> HostFiles.of(caller).delete(path(file)));
  }

  @Hook(SYSTEM + "rename0")
  public static boolean rename(HostThread caller, Object system, File from, File to) {
    return succeeds(() -> HostFiles.of(caller).rename(path(from), path(to)));
  }

  @Hook(SYSTEM + "setLastModifiedTime0")
  public static boolean setModified(HostThread caller, Object system, File file, long millis) {
    return succeeds(
        () -> HostFiles.of(caller).attributes(path(file)).modifiedNanos = millis * MILLION);
  }

  @Hook(SYSTEM + "setPermission0")
  public static boolean permit(
      HostThread caller, Object system, File file, int access, boolean enable, boolean ownerOnly) {
    int bits = ownerOnly ? access << 6 : forAll(access);
    Attributes attributes = attributes(caller, file);
    if (attributes != null) {
      attributes.permissions =
          enable ? attributes.permissions | bits : attributes.permissions & ~bits;
    }
    return attributes != null;
  }

  @Hook(SYSTEM + "setReadOnly0")
  public static boolean setReadOnly(HostThread caller, Object system, File file) {
    return permit(caller, system, file, WRITE, false, false);
  }

  @Hook(SYSTEM + "getSpace0")
  public static long space(HostThread caller, Object system, File file) {
    return attributes(caller, file) == null ? 0 : SPACE;
  }

  @Hook(SYSTEM + "getNameMax0")
  public static long longestName(HostThread caller) {
    return 255;
  }

  private static int forAll(int access) {
    return access << 6 | access << 3 | access;
  }

  private static @Nullable Attributes attributes(HostThread caller, File file) {
    try {
      return HostFiles.of(caller).attributes(path(file));
    } catch (Errno e) {
      return null;
    }
  }

  private static boolean succeeds(HostFiles.Change change) {
    try {
      change.apply();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** The path that the system would get, whatever a subclass says. */
  private static String path(File file) {
    return (String) Internals.UNSAFE.getReference(file, PATH);
  }
}
