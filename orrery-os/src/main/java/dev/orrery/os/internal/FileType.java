package dev.orrery.os.internal;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;

/** The kinds of thing that a path can name. */
public enum FileType {
  REGULAR(0x8000),
  DIRECTORY(0x4000);

  final int modeBits;

  FileType(int modeBits) {
    this.modeBits = modeBits;
  }

  static FileType of(Inode inode) {
    return inode instanceof FileNode ? REGULAR : DIRECTORY;
  }
}
