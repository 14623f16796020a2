package dev.orrery.os.internal;

import dev.orrery.internal.disk.Inode;

/**
 * The result of stat(2).
 *
 * @param modifiedNanos its only time, since the epoch
 */
public record Stat(FileType type, long inode, int permissions, long size, long modifiedNanos) {
  static Stat of(Inode inode, Attributes attributes) {
    return new Stat(
        FileType.of(inode),
        attributes.inode,
        attributes.permissions,
        FileSystem.length(inode),
        attributes.modifiedNanos);
  }

  /** {@code st_mode}: the type and the permissions. */
  public int mode() {
    return type.modeBits | permissions;
  }
}
