package dev.orrery.os.internal;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.Storage;
import dev.orrery.trace.Step.DiskFault.Trouble;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The simulated disk with error numbers for its failures. After each change it lets the platform
 * halt the caller, if a crash has struck there.
 *
 * <p>The disk's exceptions do not say which trouble they come from, so that is read from its state
 * before the change.
 */
final class DiskDriver {
  private interface Change {
    void apply() throws IOException;
  }

  private final Platform platform;
  private final Storage storage;

  DiskDriver(Platform platform) {
    this.platform = platform;
    this.storage = platform.disk();
  }

  @Nullable Inode find(String path) {
    return storage.find(path);
  }

  int read(FileNode file, long position, byte[] into, int offset, int length)
      throws ErrnoException {
    try {
      return storage.read(file, position, into, offset, length);
    } catch (IOException e) {
      throw failure(Errno.EIO, e);
    }
  }

  void write(FileNode file, long position, byte[] bytes, int offset, int length)
      throws ErrnoException {
    checkSize(position, length);
    // An I/O error that is due strikes a write before the lack of space does.
    Errno errno = has(Trouble.FULL) && !has(Trouble.IO_ERROR) ? Errno.ENOSPC : Errno.EIO;
    change(errno, () -> storage.write(file, position, bytes, offset, length));
  }

  void resize(FileNode file, long length) throws ErrnoException {
    checkSize(length, 0);
    change(Errno.EIO, () -> storage.resize(file, length));
  }

  void createFile(DirectoryNode parent, String name) throws ErrnoException {
    change(creationFailure(), () -> storage.createFile(parent, name));
  }

  void createDirectory(DirectoryNode parent, String name) throws ErrnoException {
    change(creationFailure(), () -> storage.createDirectory(parent, name));
  }

  void delete(DirectoryNode parent, String name) throws ErrnoException {
    change(Errno.EIO, () -> storage.delete(parent, name));
  }

  void rename(DirectoryNode from, String name, DirectoryNode to, String newName)
      throws ErrnoException {
    change(Errno.EIO, () -> storage.rename(from, name, to, newName));
  }

  void sync(Inode inode) throws ErrnoException {
    change(Errno.EIO, () -> storage.sync(inode));
  }

  /** Makes the names in every directory durable, with no crash point. */
  void syncAllDirectories() throws ErrnoException {
    try {
      DiskFormatter.syncTree(storage.withoutCrashPoints(), storage.root(), false);
    } catch (IOException e) {
      throw failure(Errno.EIO, e);
    }
  }

  private Errno creationFailure() {
    return has(Trouble.FULL) ? Errno.ENOSPC : Errno.EIO;
  }

  private boolean has(Trouble trouble) {
    return !storage.canSuffer(trouble);
  }

  private void change(Errno ifItFails, Change change) throws ErrnoException {
    try {
      change.apply();
    } catch (IOException e) {
      throw failure(ifItFails, e);
    } finally {
      platform.haltIfCrashed();
    }
  }

  private static void checkSize(long position, int length) throws ErrnoException {
    if (position < 0 || position > Storage.MAX_FILE_BYTES - length) {
      throw new ErrnoException(position < 0 ? Errno.EINVAL : Errno.EFBIG);
    }
  }

  private static ErrnoException failure(Errno errno, IOException cause) {
    return new ErrnoException(errno, requireNonNullElse(cause.getMessage(), errno.description()));
  }
}
