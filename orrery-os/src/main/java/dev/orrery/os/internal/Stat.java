package dev.orrery.os.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.SpecialNode;

/** The result of stat(2). */
public record Stat(FileType type, long inode, int links, long size, Attributes attributes) {
  private static final int DIRECTORY_SIZE = 4096;

  static Stat of(Inode inode, Attributes attributes) {
    return new Stat(FileType.of(inode), inode.number(), linksOf(inode), sizeOf(inode), attributes);
  }

  static long sizeOf(Inode inode) {
    if (inode instanceof SpecialNode special) {
      return FileType.of(inode) == FileType.DEVICE ? 0 : special.target().getBytes(UTF_8).length;
    }
    return inode instanceof FileNode file ? file.length() : DIRECTORY_SIZE;
  }

  private static int linksOf(Inode inode) {
    if (!(inode instanceof DirectoryNode directory)) {
      return inode.links();
    }
    // Its name, its "." and the ".." of each directory in it.
    return 2 + directory.subdirectories();
  }

  /** {@code st_mode}: the type and the permissions. */
  public int mode() {
    return type.modeBits | attributes.permissions();
  }
}
