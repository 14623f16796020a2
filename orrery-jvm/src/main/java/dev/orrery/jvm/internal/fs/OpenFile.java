package dev.orrery.jvm.internal.fs;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.jvm.internal.os.Descriptor;
import java.io.IOException;

/** An open file or directory of a host. */
final class OpenFile extends Descriptor {
  // The flags of open(2).
  static final int WRITE_ONLY = 1;
  static final int READ_WRITE = 2;
  static final int CREATE = 0x40;
  static final int EXCLUSIVE = 0x80;
  static final int TRUNCATE = 0x200;
  static final int APPEND = 0x400;
  static final int SYNCHRONOUS = 0x1000;

  final Inode inode;
  final Attributes attributes;
  long position;

  private final HostFiles files;
  private final int flags;

  OpenFile(HostFiles files, Inode inode, Attributes attributes, int flags) {
    this.files = files;
    this.inode = inode;
    this.attributes = attributes;
    this.flags = flags;
  }

  static boolean writes(int flags) {
    return (flags & (WRITE_ONLY | READ_WRITE)) != 0;
  }

  long length() {
    return HostFiles.length(inode);
  }

  @Override
  public long available() {
    return Math.max(0, length() - position);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = readAt(position, into, offset, length);
    position += Math.max(count, 0);
    return count;
  }

  int readAt(long at, byte[] into, int offset, int length) throws IOException {
    if ((flags & WRITE_ONLY) != 0) {
      throw new IOException("Bad file descriptor");
    }
    files.writeBackMappings();
    int count = files.storage.read(file(), at, into, offset, length);
    return count <= 0 && length > 0 ? END : count;
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    if ((flags & APPEND) != 0) {
      position = length();
    }
    writeAt(position, bytes, offset, length);
    position += length;
    return length;
  }

  void writeAt(long at, byte[] bytes, int offset, int length) throws IOException {
    FileNode file = writable();
    files.change(() -> files.storage.write(file, at, bytes, offset, length));
    files.mappings.forEach(mapping -> mapping.written(file, at, bytes, offset, length));
    changed();
  }

  void resize(long length) throws IOException {
    FileNode file = writable();
    files.change(() -> files.storage.resize(file, length));
    changed();
  }

  void sync() throws IOException {
    files.sync(inode);
  }

  FileNode file() throws Errno {
    if (inode instanceof FileNode file) {
      return file;
    }
    throw new Errno(Errno.Code.IS_DIRECTORY);
  }

  private FileNode writable() throws IOException {
    if (!writes(flags)) {
      throw new IOException("Bad file descriptor");
    }
    return file();
  }

  private void changed() throws IOException {
    attributes.modifiedNanos = files.now();
    if ((flags & SYNCHRONOUS) != 0) {
      sync();
    }
  }
}
