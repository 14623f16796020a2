package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.fs.UnixCalls.UNIX;
import static dev.orrery.jvm.internal.fs.UnixCalls.ask;
import static dev.orrery.jvm.internal.fs.UnixCalls.change;
import static dev.orrery.jvm.internal.fs.UnixCalls.text;
import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.Attributes;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Stat;

/** The system calls beneath {@code Files} for attributes, and for the users who own files. */
public final class AttributeHooks {
  private static final long BILLION = 1_000_000_000;
  private static final int X_OK = 1;
  private static final int NOBODY = 65_534;
  private static final int UNKNOWN = -1;

  private AttributeHooks() {}

  public static boolean isSimulated(HostThread caller, long path) {
    return PathHooks.isSimulated(caller, path);
  }

  public static boolean isSimulatedNumber(HostThread caller, int fd) {
    return Descriptors.isSimulated(fd);
  }

  @Hook(value = UNIX + "access0", when = "isSimulated")
  public static int access(HostThread caller, long path, int mode) {
    return errorOf(() -> HostFiles.of(caller).access(text(path), (mode & X_OK) != 0));
  }

  @Hook(value = UNIX + "stat0", when = "isSimulated")
  public static int stat(HostThread caller, long path, Object result) {
    return errorOf(() -> describe(HostFiles.of(caller).stat(text(path), true), result));
  }

  @Hook(value = UNIX + "lstat0", when = "isSimulated")
  public static void statLink(HostThread caller, long path, Object result) {
    describe(ask(() -> HostFiles.of(caller).stat(text(path), false)), result);
  }

  @Hook(value = UNIX + "fstat0", when = "isSimulatedNumber")
  public static void statOpen(HostThread caller, int fd, Object result) {
    describe(ask(() -> HostFiles.of(caller).fstat(fd)), result);
  }

  @Hook(UNIX + "fstatat0")
  public static void statAt(HostThread caller, int directory, long path, int flags, Object result) {
    boolean follow = UnixCalls.follows(flags);
    describe(ask(() -> HostFiles.of(caller).stat(text(caller, directory, path), follow)), result);
  }

  @Hook(UNIX + "chmod0")
  public static void permit(HostThread caller, long path, int permissions) {
    change(() -> HostFiles.of(caller).chmod(text(path), permissions));
  }

  @Hook(UNIX + "fchmod0")
  public static void permitOpen(HostThread caller, int fd, int permissions) {
    change(() -> HostFiles.of(caller).fchmod(fd, permissions));
  }

  @Hook(UNIX + "fchmodat0")
  public static void permitAt(HostThread caller, int directory, long path, int permissions) {
    change(() -> HostFiles.of(caller).chmod(text(caller, directory, path), permissions));
  }

  @Hook(UNIX + "futimens0")
  public static void setTimesOpen(HostThread caller, int fd, long accessed, long modified) {
    change(() -> HostFiles.of(caller).futimens(fd, accessed, modified));
  }

  @Hook(UNIX + "utimensat0")
  public static void setTimes(
      HostThread caller, int directory, long path, long accessed, long modified, int flags) {
    String whole = ask(() -> text(caller, directory, path));
    change(() -> HostFiles.of(caller).utimens(whole, UnixCalls.follows(flags), accessed, modified));
  }

  @Hook(UNIX + "flistxattr")
  public static int listExtended(HostThread caller) {
    return 0;
  }

  @Hook(UNIX + "fgetxattr0")
  @SuppressWarnings("DoNotCallSuggester")
  public static int readExtended(HostThread caller) {
    throw UnixCalls.failure(Errno.EOPNOTSUPP);
  }

  @Hook({UNIX + "fsetxattr0", UNIX + "fremovexattr0"})
  @SuppressWarnings("DoNotCallSuggester")
  public static void changeExtended(HostThread caller) {
    throw UnixCalls.failure(Errno.EOPNOTSUPP);
  }

  // Owners. A machine has root, who also goes by the host's user.name, and nobody.

  @Hook(UNIX + "chown0")
  public static void own(HostThread caller, long path, int user, int group) {
    change(() -> HostFiles.of(caller).chown(text(path), true, user, group));
  }

  @Hook(UNIX + "lchown0")
  public static void ownLink(HostThread caller, long path, int user, int group) {
    change(() -> HostFiles.of(caller).chown(text(path), false, user, group));
  }

  @Hook(UNIX + "fchown0")
  public static void ownOpen(HostThread caller, int fd, int user, int group) {
    change(() -> HostFiles.of(caller).fchown(fd, user, group));
  }

  @Hook(UNIX + "getpwuid")
  public static byte[] userName(HostThread caller, int user) {
    return nameOf(user, caller.process.userName(), "nobody");
  }

  @Hook(UNIX + "getgrgid")
  public static byte[] groupName(HostThread caller, int group) {
    return nameOf(group, "root", "nogroup");
  }

  @Hook(UNIX + "getpwnam0")
  public static int userNumber(HostThread caller, long name) {
    return text(name).equals(caller.process.userName()) ? 0 : numberOf(text(name), "nobody");
  }

  @Hook(UNIX + "getgrnam0")
  public static int groupNumber(HostThread caller, long name) {
    return numberOf(text(name), "nogroup");
  }

  private static byte[] nameOf(int number, String root, String nobody) {
    if (number != 0 && number != NOBODY) {
      throw UnixCalls.failure(Errno.ENOENT);
    }
    return (number == 0 ? root : nobody).getBytes(UTF_8);
  }

  private static int numberOf(String name, String nobody) {
    return name.equals("root") ? 0 : name.equals(nobody) ? NOBODY : UNKNOWN;
  }

  private static int errorOf(SystemCalls.Action action) {
    try {
      action.make();
      return 0;
    } catch (ErrnoException e) {
      return e.errno().number();
    }
  }

  private static void describe(Stat stat, Object result) {
    Attributes attributes = stat.attributes();
    Internals.setInt(result, "st_mode", stat.mode());
    Internals.setInt(result, "st_nlink", stat.links());
    Internals.setInt(result, "st_uid", attributes.user());
    Internals.setInt(result, "st_gid", attributes.group());
    Internals.setLong(result, "st_ino", stat.inode());
    Internals.setLong(result, "st_size", stat.size());
    setTime(result, "st_atime_sec", "st_atime_nsec", attributes.accessed());
    setTime(result, "st_mtime_sec", "st_mtime_nsec", attributes.modified());
    setTime(result, "st_ctime_sec", "st_ctime_nsec", attributes.changed());
    setTime(result, "st_birthtime_sec", "st_birthtime_nsec", attributes.born());
    UNSAFE.putBoolean(result, Internals.offset(result.getClass(), "birthtime_available"), true);
  }

  private static void setTime(Object result, String seconds, String nanos, long time) {
    Internals.setLong(result, seconds, Math.floorDiv(time, BILLION));
    Internals.setLong(result, nanos, Math.floorMod(time, BILLION));
  }
}
