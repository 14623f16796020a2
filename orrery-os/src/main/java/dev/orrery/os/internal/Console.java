package dev.orrery.os.internal;

/** Where a process's standard output or standard error goes. */
@FunctionalInterface
public interface Console {
  /** Takes all the bytes. */
  void write(byte[] bytes, int offset, int length);
}
