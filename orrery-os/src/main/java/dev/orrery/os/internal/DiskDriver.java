package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.SpecialNode;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.disk.Sync;
import java.io.IOException;

/**
 * The simulated disk with error numbers for its failures. After each change it lets the platform
 * halt the caller, if a crash has struck there.
 */
final class DiskDriver {
  private static final long CAPACITY = 1L << 36;

  private interface Change<T> {
    T apply() throws IOException;
  }

  private interface Action {
    void apply() throws IOException;
  }

  /** The disk itself, for what can neither fail nor meet a crash. */
  final Storage storage;

  private final Platform platform;

  DiskDriver(Platform platform) {
    this.platform = platform;
    this.storage = platform.disk();
  }

  DiskSpace space() {
    long free = storage.isFull() ? 0 : CAPACITY - storage.blocksUsed() * DiskSpace.BLOCK;
    return new DiskSpace(CAPACITY, Math.max(0, free));
  }

  int read(FileNode file, long position, byte[] into, int offset, int length)
      throws ErrnoException {
    try {
      return storage.read(file, position, into, offset, length);
    } catch (IOException e) {
      throw new ErrnoException(Errno.EIO);
    }
  }

  /** Writes at least one byte, and says how many. */
  int write(FileNode file, long position, byte[] bytes, int offset, int length)
      throws ErrnoException {
    require(position < Storage.MAX_FILE_BYTES, Errno.EFBIG);
    int most = (int) Math.min(length, Storage.MAX_FILE_BYTES - position);
    int count = change(Errno.EIO, () -> storage.writeSome(file, position, bytes, offset, most));
    require(count > 0, Errno.ENOSPC);
    return count;
  }

  void store(FileNode file, long position, byte[] bytes) {
    storage.store(file, position, bytes, 0, bytes.length);
    platform.haltIfCrashed();
  }

  void resize(FileNode file, long length) throws ErrnoException {
    require(length <= Storage.MAX_FILE_BYTES, Errno.EFBIG);
    act(Errno.EIO, () -> storage.resize(file, length));
  }

  FileNode createFile(DirectoryNode parent, String name) throws ErrnoException {
    return change(creationFailure(), () -> storage.createFile(parent, name));
  }

  DirectoryNode createDirectory(DirectoryNode parent, String name) throws ErrnoException {
    return change(creationFailure(), () -> storage.createDirectory(parent, name));
  }

  SpecialNode createSpecial(DirectoryNode parent, String name, SpecialNode.Kind kind, String target)
      throws ErrnoException {
    return change(creationFailure(), () -> storage.createSpecial(parent, name, kind, target));
  }

  void link(DirectoryNode parent, String name, Inode inode) throws ErrnoException {
    act(creationFailure(), () -> storage.link(parent, name, inode));
  }

  void delete(DirectoryNode parent, String name) throws ErrnoException {
    act(Errno.EIO, () -> storage.delete(parent, name));
  }

  void rename(DirectoryNode from, String name, DirectoryNode to, String newName)
      throws ErrnoException {
    act(Errno.EIO, () -> storage.rename(from, name, to, newName));
  }

  void finishSync(Sync sync) throws ErrnoException {
    act(Errno.EIO, () -> storage.finishSync(sync));
  }

  /** The disk's exceptions do not say which trouble they come from, so its state must. */
  private Errno creationFailure() {
    return storage.isFull() ? Errno.ENOSPC : Errno.EIO;
  }

  private void act(Errno ifItFails, Action action) throws ErrnoException {
    change(
        ifItFails,
        () -> {
          action.apply();
          return true;
        });
  }

  private <T> T change(Errno ifItFails, Change<T> change) throws ErrnoException {
    try {
      return change.apply();
    } catch (IOException e) {
      throw new ErrnoException(ifItFails);
    } finally {
      platform.haltIfCrashed();
    }
  }
}
