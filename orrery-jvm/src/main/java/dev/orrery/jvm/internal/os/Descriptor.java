package dev.orrery.jvm.internal.os;

import java.io.IOException;

/** Something that a file descriptor refers to. No method blocks; {@link Descriptors} waits. */
public abstract class Descriptor {
  /** The bits of {@link #events()}, with the values that Linux gives them. */
  public static final int READABLE = 1;

  public static final int WRITABLE = 4;
  public static final int FAILED = 8;
  public static final int HUNG_UP = 16;

  /** What {@link #read} returns at the end, and it and {@link #write} when they would block. */
  public static final int END = -1;

  public static final int WOULD_BLOCK = -2;

  boolean blocking = true;

  /** Set when a close has begun, to wake the threads that wait. */
  boolean closing;

  /** Whether it is closed, or about to be. */
  public boolean isClosing() {
    return closing;
  }

  /** What it is ready for. */
  public int events() {
    return READABLE | WRITABLE;
  }

  /** Reads up to {@code length} bytes, and says how many. */
  public int read(byte[] into, int offset, int length) throws IOException {
    throw new IOException("Bad file descriptor");
  }

  /** Writes as much as there is room for, and says how much. */
  public int write(byte[] bytes, int offset, int length) throws IOException {
    throw new IOException("Bad file descriptor");
  }

  /** Writes everything if there is room for anything. */
  public int writeWhole(byte[] bytes) throws IOException {
    return write(bytes, 0, bytes.length);
  }

  /** The most that a read could return now. */
  public long available() throws IOException {
    return 0;
  }

  /** Releases it. */
  public void close() {}
}
