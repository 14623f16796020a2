package dev.orrery.jvm.kernel;

import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;

/**
 * The calls on non-blocking sockets of one kernel, real or simulated. A place is one of a few
 * loopback ports or, for a Unix domain socket, paths. A call that would block fails with {@link
 * Errno#EAGAIN}, and the end of a stream reads as no text.
 */
interface SocketSystem extends AutoCloseable {
  int PLACES = 3;

  /** The kinds of socket. */
  enum Kind {
    TCP,
    UDP,
    UNIX
  }

  int open() throws ErrnoException;

  /** Turns on an option of the level {@code SOL_SOCKET}. */
  void turnOn(int fd, int option) throws ErrnoException;

  /** Sets {@code SO_LINGER} to no time, so that closing resets. */
  void neverLinger(int fd) throws ErrnoException;

  void bind(int fd, int place) throws ErrnoException;

  void unlink(int place) throws ErrnoException;

  void listen(int fd, int backlog) throws ErrnoException;

  /** Begins to connect. */
  void connect(int fd, int place) throws ErrnoException;

  int accept(int fd) throws ErrnoException;

  int write(int fd, String text) throws ErrnoException;

  void sendTo(int fd, int place, String text) throws ErrnoException;

  String read(int fd, int most) throws ErrnoException;

  /** Fails with {@code SO_ERROR}, if that is set. */
  void takeError(int fd) throws ErrnoException;

  void shutdown(int fd, int how) throws ErrnoException;

  void close(int fd) throws ErrnoException;

  /** What poll(2) says of reading, writing, errors and hanging up. */
  int events(int fd) throws ErrnoException;

  /** {@code FIONREAD}. */
  long available(int fd) throws ErrnoException;

  @Override
  void close();
}
