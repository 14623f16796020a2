package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;

import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Description;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Poll;
import dev.orrery.os.internal.SocketCalls;
import java.nio.ByteBuffer;

/** Sending and receiving with addresses and flags. */
final class MessageSyscalls {
  private static final int MSG_OOB = 1;
  private static final int MSG_TRUNC = 0x20;
  private static final int MSG_ERRQUEUE = 0x2000;
  private static final int LARGEST_DATAGRAM = 1 << 16;

  // The layout of a msghdr, and of an mmsghdr.
  private static final int NAME_LENGTH = 8;
  private static final int VECTOR = 16;
  private static final int VECTOR_LENGTH = 24;
  private static final int CONTROL = 32;
  private static final int CONTROL_LENGTH = 40;
  private static final int FLAGS = 48;
  private static final int HEADER_BYTES = 56;
  private static final int MULTIPLE_HEADER_BYTES = 64;

  private MessageSyscalls() {}

  static void register(CallTable table) {
    table.handler("sendto", c -> send(c, Buffers.single(c), c.intArg(3), c.arg(4), c.intArg(5)));
    table.handler("sendmsg", c -> sendMessage(c, c.arg(1), c.intArg(2)));
    table.handler("sendmmsg", MessageSyscalls::sendMessages);
    table.handler(
        "recvfrom", c -> receive(c, Buffers.single(c), c.intArg(3), c.arg(4), c.arg(5), 0));
    table.handler("recvmsg", MessageSyscalls::receiveMessage);
    table.fail(Errno.ENOSYS, "recvmmsg");
  }

  private static Reply send(Call c, Buffers buffers, int flags, long name, int nameLength)
      throws ErrnoException {
    int fd = SocketSyscalls.socketOf(c);
    if ((flags & MSG_OOB) != 0) {
      throw new UnsupportedException("sending urgent data");
    }
    byte[] bytes = IoSyscalls.gather(c, buffers);
    if (name == 0 || c.kindOf(fd) != Description.Kind.UDP) {
      return IoSyscalls.write(c, bytes, flags);
    }
    c.sockets().sendTo(fd, SocketAddresses.readInet(c, name, nameLength), bytes, 0, bytes.length);
    return Reply.of(bytes.length);
  }

  private static Reply sendMessage(Call c, long address, int flags) throws ErrnoException {
    ByteBuffer header = c.memory().readStruct(address, HEADER_BYTES);
    if (header.getLong(CONTROL_LENGTH) != 0 && c.kindOf(c.intArg(0)) == Description.Kind.UNIX) {
      return PassedDescriptors.send(
          c, IoSyscalls.gather(c, buffersOf(c, header)), flags, header.getLong(CONTROL));
    }
    return send(c, buffersOf(c, header), flags, header.getLong(0), header.getInt(NAME_LENGTH));
  }

  /** Only datagrams are sent so, which never wait. */
  private static Reply sendMessages(Call c) throws ErrnoException {
    require(c.kindOf(SocketSyscalls.socketOf(c)) == Description.Kind.UDP, Errno.ENOSYS);
    for (int sent = 0; sent < c.intArg(2); sent++) {
      long header = c.arg(1) + (long) sent * MULTIPLE_HEADER_BYTES;
      Reply reply = Reply.of(() -> sendMessage(c, header, c.intArg(3)));
      if (!(reply instanceof Reply.Value(long count)) || count < 0) {
        return sent == 0 ? reply : Reply.of(sent);
      }
      c.memory().writeInt(header + HEADER_BYTES, (int) count);
    }
    return Reply.of(c.intArg(2));
  }

  private static Reply receiveMessage(Call c) throws ErrnoException {
    long address = c.arg(1);
    ByteBuffer header = c.memory().readStruct(address, HEADER_BYTES);
    int fd = c.intArg(0);
    int controlLength = 0;
    boolean local = c.kindOf(fd) == Description.Kind.UNIX;
    if (local && !c.descriptors().poll(fd, Poll.READABLE).isReady()) {
      return IoSyscalls.await(c, fd, Poll.READABLE, c.intArg(2), 0, () -> receiveMessage(c));
    } else if (local && !c.has(2, IoSyscalls.MSG_PEEK)) {
      controlLength =
          PassedDescriptors.receive(
              c, c.intArg(2), header.getLong(CONTROL), header.getLong(CONTROL_LENGTH));
    }
    c.memory().writeLongs(address + CONTROL_LENGTH, controlLength);
    c.memory().writeInt(address + FLAGS, 0);
    return receive(
        c,
        buffersOf(c, header),
        c.intArg(2),
        header.getLong(0),
        address + NAME_LENGTH,
        address + FLAGS);
  }

  private static Reply receive(
      Call c, Buffers into, int flags, long name, long nameLength, long flagsAddress)
      throws ErrnoException {
    int fd = SocketSyscalls.socketOf(c);
    require((flags & MSG_OOB) == 0, Errno.EINVAL);
    require((flags & MSG_ERRQUEUE) == 0, Errno.EAGAIN);
    if (c.kindOf(fd) != Description.Kind.UDP) {
      c.memory().writeInt(name == 0 ? 0 : nameLength, 0);
      return IoSyscalls.read(c, into, flags);
    }
    byte[] buffer = c.host().buffer(LARGEST_DATAGRAM);
    SocketCalls.Received datagram =
        (flags & IoSyscalls.MSG_PEEK) != 0
            ? c.sockets().peekFrom(fd, buffer, LARGEST_DATAGRAM)
            : c.sockets().receiveFrom(fd, buffer, 0, LARGEST_DATAGRAM);
    if (datagram == null) {
      return IoSyscalls.await(
          c,
          fd,
          Poll.READABLE,
          flags,
          0,
          () -> receive(c, into, flags, name, nameLength, flagsAddress));
    }
    int count = Math.min(datagram.count(), into.size());
    into.scatter(0, buffer, count);
    SocketAddresses.write(c, name, nameLength, SocketAddresses.inet(datagram.sender()));
    c.memory().writeInt(flagsAddress, count < datagram.count() ? MSG_TRUNC : 0);
    return Reply.of((flags & MSG_TRUNC) != 0 ? datagram.count() : count);
  }

  private static Buffers buffersOf(Call c, ByteBuffer header) throws ErrnoException {
    return Buffers.vector(c, header.getLong(VECTOR), header.getLong(VECTOR_LENGTH));
  }
}
