package dev.orrery.os.internal;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.SpecialNode;

/** The kinds of thing that a path can name. */
public enum FileType {
  REGULAR(0x8000, 0x1a4),
  DIRECTORY(0x4000, 0x1ed),
  LINK(0xa000, 0x1ff),
  DEVICE(0x2000, 0x1b6),
  SOCKET(0xc000, 0x1ed);

  final int modeBits;

  /** The permissions of one whose maker has no say. */
  final int usualPermissions;

  FileType(int modeBits, int usualPermissions) {
    this.modeBits = modeBits;
    this.usualPermissions = usualPermissions;
  }

  static FileType of(Inode inode) {
    if (inode instanceof SpecialNode special) {
      return switch (special.kind()) {
        case SYMBOLIC_LINK -> LINK;
        case DEVICE -> DEVICE;
        case SOCKET -> SOCKET;
        case TEXT -> REGULAR;
      };
    }
    return inode instanceof FileNode ? REGULAR : DIRECTORY;
  }
}
