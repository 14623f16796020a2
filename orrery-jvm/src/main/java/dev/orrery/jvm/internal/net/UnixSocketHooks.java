package dev.orrery.jvm.internal.net;

import static dev.orrery.jvm.internal.runtime.Descriptors.openNumber;
import static dev.orrery.jvm.internal.runtime.SystemCalls.callOnSocket;
import static dev.orrery.jvm.internal.runtime.SystemCalls.runOnSocket;
import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.Descriptors;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.SystemCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Poll;
import dev.orrery.os.internal.SocketCalls;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.SocketException;

/** The system calls that only Unix domain sockets make. The rest are in {@link SocketHooks}. */
public final class UnixSocketHooks {
  private static final String UNIX = "sun/nio/ch/UnixDomainSockets.";

  /** What the JDK lets into a {@code sockaddr_un}. */
  private static final int LONGEST_PATH = 106;

  /** What the JDK takes for a call that a signal has ended. */
  private static final int INTERRUPTED = -3;

  private UnixSocketHooks() {}

  @Hook(UNIX + "socket0")
  public static int socket(HostThread caller) {
    return sockets(caller).unixSocket();
  }

  @Hook(UNIX + "bind0")
  public static void bind(HostThread caller, FileDescriptor fd, byte[] path) throws IOException {
    String name = name(path);
    runOnSocket(() -> sockets(caller).bind(openNumber(fd), name));
  }

  @Hook(UNIX + "connect0")
  public static int connect(HostThread caller, FileDescriptor fd, byte[] path) throws IOException {
    try {
      int number = openNumber(fd);
      Poll own = Descriptors.of(caller).poll(number, Poll.WRITABLE);
      while (!own.isClosing()) {
        Poll room = sockets(caller).connect(number, name(path));
        if (room == null) {
          return 1;
        } else if (!Descriptors.of(caller).isBlocking(number)) {
          throw new ErrnoException(Errno.EAGAIN);
        }
        Descriptors.await(caller, room, -1, false);
      }
      return INTERRUPTED;
    } catch (ErrnoException e) {
      throw SystemCalls.toSocketException(e);
    }
  }

  @Hook(UNIX + "accept0")
  public static int accept(
      HostThread caller, FileDescriptor fd, FileDescriptor accepted, Object[] peer)
      throws IOException {
    int number = callOnSocket(() -> sockets(caller).accept(openNumber(fd)));
    if (number == WOULD_BLOCK) {
      return WOULD_BLOCK;
    }
    Descriptors.number(accepted, number);
    peer[0] = callOnSocket(() -> sockets(caller).remotePath(number)).getBytes(UTF_8);
    return 1;
  }

  @Hook(UNIX + "localAddress0")
  public static byte[] localAddress(HostThread caller, FileDescriptor fd) throws IOException {
    return callOnSocket(() -> sockets(caller).localPath(openNumber(fd))).getBytes(UTF_8);
  }

  /** Every process of a host has the user and the group numbered zero. */
  @Hook("jdk/net/LinuxSocketOptions.getSoPeerCred0")
  public static long peerCredentials(HostThread caller, int fd) throws IOException {
    runOnSocket(() -> sockets(caller).remotePath(fd));
    return 0;
  }

  private static String name(byte[] path) throws SocketException {
    if (path.length > LONGEST_PATH) {
      throw new SocketException("Unix domain path too long");
    }
    return new String(path, UTF_8);
  }

  private static SocketCalls sockets(HostThread caller) {
    return caller.process.os.sockets();
  }
}
