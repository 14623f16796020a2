package dev.orrery.linux.internal.calls;

import static dev.orrery.linux.internal.calls.SocketAddresses.AF_INET;
import static dev.orrery.linux.internal.calls.SocketAddresses.AF_UNIX;
import static dev.orrery.linux.internal.calls.SocketAddresses.AF_UNSPEC;
import static dev.orrery.os.internal.ErrnoException.require;

import dev.orrery.linux.internal.files.Location;
import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Description;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Poll;
import dev.orrery.os.internal.SocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Making, binding and connecting sockets. All are the simulated kernel's: a program never has a
 * real one.
 */
final class SocketSyscalls {
  static final int SOCK_STREAM = 1;
  static final int SOCK_DGRAM = 2;

  private static final int TYPE_BITS = 0xf;
  private static final int SHUT_RD = 0;
  private static final int SHUT_WR = 1;
  private static final Set<Integer> PROTOCOLS = Set.of(0, 6, 17);

  private SocketSyscalls() {}

  static void register(CallTable table) {
    table.query("socket", c -> c.opened(socket(c), c.intArg(1)));
    table.command("socketpair", SocketSyscalls::pair);
    table.command("bind", SocketSyscalls::bind);
    table.command("listen", c -> c.sockets().listen(socketOf(c), c.intArg(1)));
    table.handler("accept", c -> accept(c, 0));
    table.handler("accept4", c -> accept(c, c.intArg(3)));
    table.handler("connect", c -> isUnix(c, socketOf(c)) ? connectUnix(c) : connect(c));
    table.command(
        "shutdown",
        c -> c.sockets().shutdown(socketOf(c), c.intArg(1) != SHUT_WR, c.intArg(1) != SHUT_RD));
    table.command(
        "getsockname",
        c -> SocketAddresses.write(c, c.arg(1), c.arg(2), localName(c, socketOf(c))));
    table.command(
        "getpeername", c -> SocketAddresses.write(c, c.arg(1), c.arg(2), peerName(c, socketOf(c))));
    table.command("setsockopt", SocketOptionCalls::set);
    table.command("getsockopt", SocketOptionCalls::get);
  }

  static boolean isSocket(Description.Kind kind) {
    return kind == Description.Kind.TCP
        || kind == Description.Kind.UDP
        || kind == Description.Kind.UNIX;
  }

  /** The first argument of a call, which must be a socket. */
  static int socketOf(Call c) throws ErrnoException {
    require(isSocket(c.kindOf(c.intArg(0))), Errno.ENOTSOCK);
    return c.intArg(0);
  }

  private static boolean isUnix(Call c, int fd) throws ErrnoException {
    return c.kindOf(fd) == Description.Kind.UNIX;
  }

  private static int socket(Call c) throws ErrnoException {
    int type = c.intArg(1) & TYPE_BITS;
    if (c.intArg(0) == AF_UNIX) {
      require(type == SOCK_STREAM, Errno.EPROTONOSUPPORT);
      return c.sockets().unixSocket();
    }
    require(c.intArg(0) == AF_INET, Errno.EAFNOSUPPORT);
    require(type == SOCK_STREAM || type == SOCK_DGRAM, Errno.EPERM);
    require(PROTOCOLS.contains(c.intArg(2)), Errno.EPROTONOSUPPORT);
    return type == SOCK_STREAM ? c.sockets().tcpSocket() : c.sockets().udpSocket();
  }

  private static void pair(Call c) throws ErrnoException {
    require(c.intArg(0) == AF_UNIX, Errno.EOPNOTSUPP);
    List<Integer> ends = c.sockets().unixPair((c.intArg(1) & TYPE_BITS) != SOCK_STREAM);
    DescriptorSyscalls.writePair(c, c.arg(3), ends.get(0), ends.get(1), c.intArg(1));
  }

  private static void bind(Call c) throws ErrnoException {
    int fd = socketOf(c);
    if (!isUnix(c, fd)) {
      c.sockets().bind(fd, SocketAddresses.readInet(c, c.arg(1), c.intArg(2)));
      return;
    }
    String path =
        SocketAddresses.readPath(c, c.arg(1), c.intArg(2))
            .orElseThrow(() -> new UnsupportedException("binding a socket to an abstract name"));
    require(c.locate(path, false) instanceof Location.OnDisk, Errno.EROFS);
    c.sockets().bind(fd, path);
  }

  private static Reply accept(Call c, int flags) throws ErrnoException {
    int fd = c.sockets().accept(socketOf(c));
    if (fd == DescriptorCalls.WOULD_BLOCK) {
      return IoSyscalls.await(c, c.intArg(0), Poll.READABLE, 0, 0, () -> accept(c, flags));
    }
    SocketAddresses.write(c, c.arg(1), c.arg(2), peerName(c, fd));
    return Reply.of(c.opened(fd, flags));
  }

  private static Reply connect(Call c) throws ErrnoException {
    int fd = c.intArg(0);
    if (SocketAddresses.family(c, c.arg(1)) == AF_UNSPEC && c.kindOf(fd) == Description.Kind.UDP) {
      c.sockets().disconnect(fd);
      return Reply.ZERO;
    }
    // A program may ask how an attempt has ended by connecting again.
    Optional<Errno> failure = c.sockets().takeError(fd);
    if (failure.isPresent()) {
      return Reply.of(failure.get());
    } else if (c.sockets().connect(fd, SocketAddresses.readInet(c, c.arg(1), c.intArg(2)))) {
      return Reply.ZERO;
    } else if (!c.descriptors().isBlocking(fd)) {
      return Reply.of(Errno.EINPROGRESS);
    }
    Poll settled = c.descriptors().poll(fd, Poll.WRITABLE);
    return Wait.until(
            DescriptorSyscalls.describe(c, fd),
            settled::isReady,
            () -> c.sockets().finishConnect(fd) ? Reply.ZERO : Reply.of(Errno.EINPROGRESS))
        .orUntil(SocketOptionCalls.timeout(c, fd, Poll.WRITABLE));
  }

  private static Reply connectUnix(Call c) throws ErrnoException {
    String path =
        SocketAddresses.readPath(c, c.arg(1), c.intArg(2))
            .orElseThrow(() -> new ErrnoException(Errno.ECONNREFUSED));
    Poll room = c.sockets().connect(c.intArg(0), path);
    if (room == null) {
      return Reply.ZERO;
    }
    return c.descriptors().isBlocking(c.intArg(0))
        ? Wait.until("room in the backlog of " + path, room::isReady, () -> connectUnix(c))
            .restartable()
        : Reply.of(Errno.EAGAIN);
  }

  private static byte[] localName(Call c, int fd) throws ErrnoException {
    return isUnix(c, fd)
        ? SocketAddresses.unix(c.sockets().localPath(fd))
        : SocketAddresses.inet(c.sockets().localAddress(fd));
  }

  private static byte[] peerName(Call c, int fd) throws ErrnoException {
    if (isUnix(c, fd)) {
      return SocketAddresses.unix(c.sockets().remotePath(fd));
    }
    SocketAddress peer = c.sockets().remoteAddress(fd);
    require(peer.port() != 0, Errno.ENOTCONN);
    return SocketAddresses.inet(peer);
  }
}
