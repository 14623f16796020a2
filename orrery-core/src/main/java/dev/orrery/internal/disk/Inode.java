package dev.orrery.internal.disk;

import dev.orrery.Untracked;
import org.jspecify.annotations.Nullable;

/** A file of any kind, or a directory, apart from its names. Change it through {@link Storage}. */
public abstract sealed class Inode permits FileNode, DirectoryNode, SpecialNode {
  /** What an operating system keeps about an inode, such as its times. It must be immutable. */
  public interface Metadata {}

  @Untracked private final long number;
  @Untracked private @Nullable Metadata metadata;
  @Untracked int links;

  /** The serial number of its last change of any kind. */
  @Untracked long lastChange;

  /** That of the last change to where its data lies: its creation, a new length or a new block. */
  @Untracked long lastAllocation;

  Inode(long number) {
    this.number = number;
  }

  /** A number that no other inode of its disk has had. */
  public long number() {
    return number;
  }

  /** How many names it has. */
  public int links() {
    return links;
  }

  public @Nullable Metadata metadata() {
    return metadata;
  }

  /** Replaces the metadata. That needs no sync, and passes no crash point. */
  public void setMetadata(Metadata metadata) {
    this.metadata = metadata;
  }

  /** A copy that shares nothing that can change. That of a directory has no names yet. */
  final Inode copy() {
    Inode copy = copyContent();
    copy.metadata = metadata;
    copy.links = links;
    copy.lastChange = lastChange;
    copy.lastAllocation = lastAllocation;
    return copy;
  }

  abstract Inode copyContent();

  /** In the JVM of hosts every identity hash is the same. */
  @Override
  public final int hashCode() {
    return Long.hashCode(number);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other;
  }
}
