package dev.orrery.os.internal;

import dev.orrery.internal.disk.Storage;

/** The result of statvfs(3), in bytes. Both sizes are multiples of {@link #BLOCK}. */
public record DiskSpace(long total, long free) {
  /** The size of a block. */
  public static final int BLOCK = Storage.BLOCK;
}
