package dev.orrery.os.internal;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.Inode;
import java.time.Instant;

/** Keeps the {@link Attributes} of inodes up to date. */
final class Metadata {
  private static final int PERMISSION_BITS = 0xfff;

  private final Platform platform;

  Metadata(Platform platform) {
    this.platform = platform;
  }

  Attributes of(Inode inode) {
    return inode.metadata() instanceof Attributes known ? known : of(inode, now());
  }

  void created(DirectoryNode parent, Inode inode, int permissions) {
    long now = now();
    inode.setMetadata(Attributes.bornAt(now, permissions & PERMISSION_BITS));
    modified(parent, now);
  }

  /** An inode has gained or lost a name in a directory. */
  void entryChanged(DirectoryNode parent, Inode inode) {
    long now = now();
    Attributes old = of(inode, now);
    inode.setMetadata(old.withTimes(old.accessed(), old.modified(), now));
    modified(parent, now);
  }

  void modified(Inode inode) {
    modified(inode, now());
  }

  /**
   * As with {@code relatime}, only the first read after a change counts. The rule that one counts
   * each day too is left out, since it would have every read look at the clock.
   */
  void accessed(Inode inode) {
    Attributes old = of(inode);
    if (old.accessed() <= Math.max(old.modified(), old.changed())) {
      inode.setMetadata(old.withTimes(now(), old.modified(), old.changed()));
    }
  }

  void setTimes(Inode inode, long accessed, long modified) {
    long now = now();
    inode.setMetadata(of(inode, now).withTimes(accessed, modified, now));
  }

  void setPermissions(Inode inode, int permissions) {
    long now = now();
    Attributes old = of(inode, now);
    inode.setMetadata(old.withAccess(permissions & PERMISSION_BITS, old.user(), old.group(), now));
  }

  /** A number of -1 leaves the old one. */
  void setOwner(Inode inode, int user, int group) {
    long now = now();
    Attributes old = of(inode, now);
    inode.setMetadata(
        old.withAccess(
            old.permissions(),
            user == -1 ? old.user() : user,
            group == -1 ? old.group() : group,
            now));
  }

  private static void modified(Inode inode, long now) {
    Attributes old = of(inode, now);
    inode.setMetadata(old.withTimes(old.accessed(), now, now));
  }

  /** What no process has made gets its attributes when they are first needed. */
  private static Attributes of(Inode inode, long now) {
    if (inode.metadata() instanceof Attributes known) {
      return known;
    }
    Attributes first = Attributes.bornAt(now, FileType.of(inode).usualPermissions);
    inode.setMetadata(first);
    return first;
  }

  private long now() {
    Instant now = platform.wallClock();
    return now.getEpochSecond() * 1_000_000_000 + now.getNano();
  }
}
