package dev.orrery.jvm.internal.memory;

import org.jspecify.annotations.Nullable;

/** A field, an element, a monitor or another part of one object, and what has been done to it. */
public final class Location {
  /** Keys that are no offset of a field and no index of an element. */
  public static final long MONITOR = -1;

  /** All that one of the JDK's collections, buffers or formats holds. */
  public static final long CONTENTS = -2;

  /** All volatile fields or elements of an object of the JDK. */
  public static final long VOLATILES = -4;

  /** The start of a constructor, which counts as a write. */
  static final long BIRTH = -3;

  public final Object object;
  public final long key;

  /** All that happens before a release of it. */
  int @Nullable [] released;

  @Nullable Access write;

  /** The reads since that write, less those that happen before another of them. */
  @Nullable Access reads;

  /** What a field held before that write, and after it. */
  @Nullable Object overwritten;

  @Nullable Object written;

  Location(Object object, long key) {
    this.object = object;
    this.key = key;
  }

  /** The last write. */
  public @Nullable Access lastWrite() {
    return write;
  }
}
