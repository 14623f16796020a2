package dev.orrery.os.internal;

/** The metadata of a file. Permissions are kept and, as for root, never enforced. */
final class Attributes {
  final long inode;
  int permissions;
  long modifiedNanos;

  Attributes(long inode, int permissions, long modifiedNanos) {
    this.inode = inode;
    this.permissions = permissions;
    this.modifiedNanos = modifiedNanos;
  }
}
