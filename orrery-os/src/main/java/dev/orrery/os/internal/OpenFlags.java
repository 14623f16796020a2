package dev.orrery.os.internal;

/** The flags of open(2) that the kernel knows, with Linux's values. It ignores any other. */
public final class OpenFlags {
  public static final int O_RDONLY = 0;
  public static final int O_WRONLY = 1;
  public static final int O_RDWR = 2;
  public static final int O_CREAT = 0x40;
  public static final int O_EXCL = 0x80;
  public static final int O_TRUNC = 0x200;
  public static final int O_APPEND = 0x400;

  /** {@code O_SYNC} includes this bit, and does no more here. */
  public static final int O_DSYNC = 0x1000;

  private OpenFlags() {}

  /** Whether flags ask for a descriptor that can write. */
  public static boolean writes(int flags) {
    return (flags & (O_WRONLY | O_RDWR)) != 0;
  }
}
