package dev.orrery.linux.internal.files;

import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.os.internal.Attributes;
import dev.orrery.os.internal.DiskSpace;
import dev.orrery.os.internal.Stat;
import java.nio.ByteBuffer;

/**
 * What stat(2) says. Everything belongs to the host's one user.
 *
 * @param modified in nanoseconds since the epoch, as are the other times
 */
public record FileStatus(
    int device,
    long inode,
    int links,
    int mode,
    long size,
    long accessed,
    long modified,
    long changed) {
  /** The id of that user, and of its group. It is not root's, which some servers refuse. */
  public static final int USER = 1000;

  public static final int TYPE_BITS = 0xf000;
  public static final int FIFO = 0x1000;
  public static final int DIRECTORY = 0x4000;
  public static final int REGULAR = 0x8000;
  public static final int SOCKET = 0xc000;

  /** That of a directory which is on no disk. */
  public static final FileStatus MADE_UP_DIRECTORY = inMemory(1, DIRECTORY | 0x140, 0);

  static final int ON_DISK = 1;
  static final int MOUNTED = 2;
  static final int IN_MEMORY = 3;
  static final int STRUCT_BYTES = 144;

  private static final long SECOND = 1_000_000_000;

  /** That of something on the simulated disk. */
  public static FileStatus of(Stat stat) {
    Attributes times = stat.attributes();
    // Programs take inode 0 for a deleted entry.
    return new FileStatus(
        ON_DISK,
        stat.inode() + 1,
        stat.links(),
        stat.mode(),
        stat.size(),
        times.accessed(),
        times.modified(),
        times.changed());
  }

  /** That of something which is on no disk, and has no times. */
  public static FileStatus inMemory(long inode, int mode, long size) {
    return new FileStatus(IN_MEMORY, inode, 1, mode, size, 0, 0, 0);
  }

  public int type() {
    return mode & TYPE_BITS;
  }

  /** As a {@code struct stat}. */
  public ByteBuffer toStruct() {
    ByteBuffer struct = ProcessMemory.struct(STRUCT_BYTES);
    struct
        .putLong(device)
        .putLong(inode)
        .putLong(links)
        .putInt(mode)
        .putInt(USER)
        .putInt(USER)
        .putInt(0)
        .putLong(0);
    struct
        .putLong(size)
        .putLong(DiskSpace.BLOCK)
        .putLong(Math.ceilDiv(size, DiskSpace.BLOCK) * (DiskSpace.BLOCK / 512));
    for (long time : new long[] {accessed, modified, changed}) {
      struct.putLong(Math.floorDiv(time, SECOND)).putLong(Math.floorMod(time, SECOND));
    }
    return struct;
  }
}
