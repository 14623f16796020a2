package dev.orrery.jvm.internal.fs;

import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.DiskSpace;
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

  /** Writes as a stream does: all the bytes, or those that fit before it fails. */
  static void writeAll(
      HostThread caller, SystemCalls.Call<Integer> fd, byte[] bytes, int offset, int length)
      throws ErrnoException {
    for (int done = 0; done < length; ) {
      caller.process.diskWaits.beforeWrite(caller, fd.make());
      // Another thread may have closed it meanwhile, so the number is asked for again.
      done += Descriptors.of(caller).write(fd.make(), bytes, offset + done, length - done);
    }
  }

  /** Syncs what is open, and waits for that. */
  static void sync(HostThread caller, int fd, boolean metadata) throws ErrnoException {
    caller.process.diskWaits.finish(caller, of(caller).beginSync(fd, metadata));
  }

  /** The space on the disk that holds a path. The real files count as on the host's own. */
  static DiskSpace space(HostThread caller, String path) throws ErrnoException {
    if (!isReal(caller, path)) {
      of(caller).access(path, false);
    }
    return of(caller).statvfs();
  }

  /** The names in a directory. Those of a real one are sorted, so that every machine agrees. */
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
