package dev.orrery.jvm.internal.os;

/** What a process needs of its file system. */
public interface Volume {
  /** Lays out a new disk. No crash strikes this, and it is durable. */
  void format();

  /** Saves what has been stored in mapped memory, which outlives a crash as any write does. */
  void writeBackMappings();
}
