package dev.orrery.jvm.internal.memory;

import org.jspecify.annotations.Nullable;

/** A read or a write that later ones are compared with. */
public final class Access {
  public final ThreadClock by;
  public final Site site;

  /** Its stack, if that was worth taking. */
  public @Nullable Throwable stack;

  final int epoch;
  final long order;

  /**
   * Whether it is a read that has not seen the last write, and whose thread goes on not seeing it.
   */
  boolean isStale;

  /** Another thread's read of the same location. */
  @Nullable Access next;

  Access(ThreadClock by, Site site, long order) {
    this.by = by;
    this.site = site;
    this.epoch = by.epoch();
    this.order = order;
  }
}
