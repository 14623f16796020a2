package dev.orrery.internal.disk;

/** The promises of a disk about changes that nobody has synced. */
public enum Durability {
  /** None, however old they are. Nodes have this disk. */
  POSIX,

  /**
   * Those that all of Linux's file systems share: a change is written back within 35 s, and a
   * directory that has been synced exists, as do those above it.
   */
  LINUX,

  /** Those, and the ones of ext4's {@link Journal}. */
  EXT4;

  /** Linux wakes every 5 s to write back what has been dirty for 30 s. */
  static final long WRITE_BACK_NANOS = 35_000_000_000L;
}
