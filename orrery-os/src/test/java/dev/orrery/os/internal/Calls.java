package dev.orrery.os.internal;

import static dev.orrery.os.internal.DescriptorCalls.END_OF_FILE;
import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static dev.orrery.os.internal.Poll.READABLE;
import static dev.orrery.os.internal.Poll.WRITABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to make system calls with text. */
final class Calls {
  static final String AT_END = "(end of file)";
  static final String BLOCKS = "(would block)";

  private Calls() {}

  static int write(OsProcess process, int fd, String text) throws ErrnoException {
    return process.descriptors().write(fd, text.getBytes(UTF_8), 0, text.length());
  }

  static String read(OsProcess process, int fd) throws ErrnoException {
    byte[] bytes = new byte[100];
    int count = process.descriptors().read(fd, bytes, 0, bytes.length);
    return switch (count) {
      case END_OF_FILE -> AT_END;
      case WOULD_BLOCK -> BLOCKS;
      default -> new String(bytes, 0, count, UTF_8);
    };
  }

  /** Writes until that would block, and says how much it wrote. */
  static int fill(OsProcess process, int fd) throws ErrnoException {
    byte[] bytes = new byte[10_000];
    int total = 0;
    for (int count = 0;
        count != WOULD_BLOCK;
        count = process.descriptors().write(fd, bytes, 0, bytes.length)) {
      total += count;
    }
    return total;
  }

  static int events(OsProcess process, int fd) throws ErrnoException {
    return process.descriptors().poll(fd, READABLE | WRITABLE).events();
  }

  static int listen(OsProcess process, int port) throws ErrnoException {
    int fd = process.sockets().tcpSocket();
    process.sockets().bind(fd, new SocketAddress(Ipv4.ANY, port));
    process.sockets().listen(fd, 50);
    return fd;
  }

  static int connect(OsProcess process, SocketAddress target) throws ErrnoException {
    int fd = process.sockets().tcpSocket();
    process.sockets().connect(fd, target);
    return fd;
  }

  static void assertFails(Errno expected, ThrowingCallable call) {
    assertThatExceptionOfType(ErrnoException.class)
        .isThrownBy(call)
        .extracting(ErrnoException::errno)
        .isEqualTo(expected);
  }
}
