package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;

/**
 * The conventions of the JDK's native methods beneath {@code java.nio.file}: a path is the address
 * of a C string, and a failure an exception that is private to the JDK.
 */
final class UnixCalls {
  static final String UNIX = "sun/nio/fs/UnixNativeDispatcher.";

  private static final int AT_FDCWD = -100;
  private static final int AT_SYMLINK_NOFOLLOW = 0x100;

  private UnixCalls() {}

  static void change(SystemCalls.Action action) {
    try {
      action.make();
    } catch (ErrnoException e) {
      throw failure(e.errno());
    }
  }

  static <T> T ask(SystemCalls.Call<T> call) {
    try {
      return call.make();
    } catch (ErrnoException e) {
      throw failure(e.errno());
    }
  }

  /** Throws the checked exception that these methods declare. */
  static Error failure(Errno errno) {
    return Internals.raise(
        (Throwable) Internals.create("sun.nio.fs.UnixException", errno.number()));
  }

  static String text(long address) {
    int length = 0;
    while (UNSAFE.getByte(address + length) != 0) {
      length++;
    }
    return new String(Internals.read(address, length), UTF_8);
  }

  /** The path of a call such as openat(2), which starts at an open directory. */
  static String text(HostThread caller, int directory, long address) throws ErrnoException {
    String path = text(address);
    return directory == AT_FDCWD ? path : HostFiles.of(caller).pathAt(directory, path);
  }

  /** Whether the flags of such a call ask it to follow a link at the end of its path. */
  static boolean follows(int flags) {
    return (flags & AT_SYMLINK_NOFOLLOW) == 0;
  }
}
