package dev.orrery.os.internal;

/** An open file description: a file, a socket, an end of a pipe and so on. No method blocks. */
abstract class OpenFile {
  /** The absence of {@code O_NONBLOCK}. It is the runtime that acts on it. */
  boolean blocking = true;

  /** Set when a close has begun, to wake the threads that wait. */
  boolean closing;

  /** What it is ready for, as the bits of {@link Poll}. */
  int events() {
    return Poll.READABLE | Poll.WRITABLE;
  }

  /** See {@link DescriptorCalls#read}. */
  int read(byte[] into, int offset, int length) throws ErrnoException {
    throw new ErrnoException(Errno.EBADF);
  }

  /** See {@link DescriptorCalls#write}. */
  int write(byte[] bytes, int offset, int length) throws ErrnoException {
    throw new ErrnoException(Errno.EBADF);
  }

  /** The most that a read could return now. */
  long available() {
    return 0;
  }

  /** Releases it. */
  void close() {}
}
