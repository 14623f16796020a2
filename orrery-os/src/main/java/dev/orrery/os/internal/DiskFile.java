package dev.orrery.os.internal;

import static dev.orrery.os.internal.DescriptorCalls.END_OF_FILE;
import static dev.orrery.os.internal.OpenFlags.O_APPEND;
import static dev.orrery.os.internal.OpenFlags.O_DSYNC;
import static dev.orrery.os.internal.OpenFlags.O_WRONLY;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;

/** An open file or directory of the disk. */
final class DiskFile extends OpenFile {
  final Inode inode;
  final Attributes attributes;
  long position;

  private final FileSystem fileSystem;
  private final int flags;

  DiskFile(FileSystem fileSystem, Inode inode, Attributes attributes, int flags) {
    this.fileSystem = fileSystem;
    this.inode = inode;
    this.attributes = attributes;
    this.flags = flags;
  }

  long length() {
    return FileSystem.length(inode);
  }

  @Override
  long available() {
    return Math.max(0, length() - position);
  }

  @Override
  int read(byte[] into, int offset, int length) throws ErrnoException {
    int count = readAt(position, into, offset, length);
    position += Math.max(count, 0);
    return count;
  }

  int readAt(long at, byte[] into, int offset, int length) throws ErrnoException {
    if ((flags & O_WRONLY) != 0) {
      throw new ErrnoException(Errno.EBADF);
    }
    int count = fileSystem.diskAfterWriteBack().read(file(), at, into, offset, length);
    return count <= 0 && length > 0 ? END_OF_FILE : count;
  }

  @Override
  int write(byte[] bytes, int offset, int length) throws ErrnoException {
    if ((flags & O_APPEND) != 0) {
      position = length();
    }
    writeAt(position, bytes, offset, length);
    position += length;
    return length;
  }

  void writeAt(long at, byte[] bytes, int offset, int length) throws ErrnoException {
    FileNode file = writable();
    fileSystem.diskAfterWriteBack().write(file, at, bytes, offset, length);
    fileSystem.mappings.forEach(mapping -> mapping.written(file, at, bytes, offset, length));
    changed();
  }

  void resize(long length) throws ErrnoException {
    FileNode file = writable();
    fileSystem.diskAfterWriteBack().resize(file, length);
    changed();
  }

  void sync() throws ErrnoException {
    fileSystem.sync(inode);
  }

  FileNode file() throws ErrnoException {
    if (inode instanceof FileNode file) {
      return file;
    }
    throw new ErrnoException(Errno.EISDIR);
  }

  private FileNode writable() throws ErrnoException {
    if (!OpenFlags.writes(flags)) {
      throw new ErrnoException(Errno.EBADF);
    }
    return file();
  }

  private void changed() throws ErrnoException {
    attributes.modifiedNanos = fileSystem.now();
    if ((flags & O_DSYNC) != 0) {
      sync();
    }
  }
}
