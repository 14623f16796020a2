package dev.orrery.os.internal;

/** The sink of a process's standard output or standard error. */
@FunctionalInterface
public interface Console {
  /** Takes all the bytes. */
  void write(byte[] bytes, int offset, int length);
}
