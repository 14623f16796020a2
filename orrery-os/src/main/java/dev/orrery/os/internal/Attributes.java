package dev.orrery.os.internal;

import dev.orrery.internal.disk.Inode;

/**
 * The metadata of a file. Permissions and owners are kept and, as for root, never enforced. Times
 * are in nanoseconds since the epoch.
 *
 * @param changed when its content or its metadata last did
 */
public record Attributes(
    int permissions, int user, int group, long accessed, long modified, long changed, long born)
    implements Inode.Metadata {

  static Attributes bornAt(long now, int permissions) {
    return new Attributes(permissions, 0, 0, now, now, now, now);
  }

  Attributes withTimes(long newAccessed, long newModified, long newChanged) {
    return new Attributes(permissions, user, group, newAccessed, newModified, newChanged, born);
  }

  Attributes withAccess(int newPermissions, int newUser, int newGroup, long now) {
    return new Attributes(newPermissions, newUser, newGroup, accessed, modified, now, born);
  }
}
