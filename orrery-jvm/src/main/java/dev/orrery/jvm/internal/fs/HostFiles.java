package dev.orrery.jvm.internal.fs;

import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.FileCalls;
import dev.orrery.os.internal.PathNames;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files that a host sees: its kernel's, and the JDK and the class path, which show through from
 * the real disk and cannot be changed.
 */
final class HostFiles {
  private HostFiles() {}

  /** The calls on files of a thread's process. */
  static FileCalls of(HostThread caller) {
    return caller.process.os.files();
  }

  /** Whether a path is one of the real files that a host may read. */
  static boolean isReal(HostThread caller, String path) {
    // A relative path means the real working directory to the system, so it never passes through.
    return path.startsWith("/")
        && !path.contains("/../")
        && caller.process.host.codebase.isReadable(PathNames.absolute(path));
  }

  /** The names in a directory, sorted even if it is a real one. */
  static List<String> list(HostThread caller, String path) throws ErrnoException {
    if (!isReal(caller, path)) {
      return of(caller).list(path);
    }
    String[] names = new File(path).list();
    if (names == null) {
      throw new ErrnoException(new File(path).exists() ? Errno.ENOTDIR : Errno.ENOENT);
    }
    return Stream.of(names).sorted().toList();
  }
}
