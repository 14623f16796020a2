package dev.orrery.os.internal;

import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static dev.orrery.os.internal.Poll.READABLE;
import static dev.orrery.os.internal.Poll.WRITABLE;
import static dev.orrery.os.internal.SocketOptions.IP_MULTICAST_LOOP;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket, with broadcast and multicast.
 *
 * <p>It guarantees that a datagram arrives whole or not at all. Datagrams meet the link's loss,
 * duplication and reordering, and are dropped when too many wait. It omits ICMP, so one that nobody
 * listens for goes unanswered.
 */
final class UdpSocket extends Socket {
  /** A datagram and the address that it came from. */
  private record Arrival(int from, Packet.Datagram packet) {}

  private static final int LARGEST = 65_507;
  private static final int MOST_QUEUED = 10_000;

  final Set<Integer> groups = new HashSet<>();

  private final Deque<Arrival> arrivals = new ArrayDeque<>();

  UdpSocket(IpStack stack) {
    super(stack);
  }

  @Override
  boolean connect(int address, int port) throws ErrnoException {
    remoteAddress =
        Ipv4.isMulticast(address) || Ipv4.isBroadcast(address) ? address : stack.route(address);
    remotePort = port;
    stack.bindIfUnbound(this);
    if (localAddress == Ipv4.ANY) {
      localAddress = stack.sourceFor(remoteAddress);
    }
    return true;
  }

  void offer(int from, int to, Packet.Datagram packet) {
    int group = packet.group();
    boolean wanted =
        group == 0
            ? listensAt(to, packet.to())
            : listensAt(group, packet.to()) && (Ipv4.isBroadcast(group) || groups.contains(group));
    boolean fromPeer = remotePort == 0 || (remoteAddress == from && remotePort == packet.from());
    if (wanted && fromPeer && arrivals.size() < MOST_QUEUED) {
      arrivals.add(new Arrival(from, packet));
    }
  }

  SocketCalls.@Nullable Received receive(byte[] into, int offset, int length) {
    Arrival arrival = arrivals.poll();
    if (arrival == null) {
      return null;
    }
    int count = Math.min(length, arrival.packet.bytes().length());
    ByteQueue.unpack(arrival.packet.bytes(), 0, into, offset, count);
    return new SocketCalls.Received(count, new SocketAddress(arrival.from, arrival.packet.from()));
  }

  void sendTo(int address, int port, byte[] bytes, int offset, int length) throws ErrnoException {
    if (length > LARGEST) {
      throw new ErrnoException(Errno.EMSGSIZE);
    }
    stack.bindIfUnbound(this);
    String content = ByteQueue.pack(bytes, offset, length);
    if (Ipv4.isMulticast(address) || Ipv4.isBroadcast(address)) {
      stack.sendToAll(
          new Packet.Datagram(localPort, port, address, content), option(IP_MULTICAST_LOOP) != 0);
    } else {
      int target = stack.route(address);
      stack.send(stack.sourceFor(target), target, new Packet.Datagram(localPort, port, 0, content));
    }
  }

  @Override
  int events() {
    return arrivals.isEmpty() ? WRITABLE : WRITABLE | READABLE;
  }

  @Override
  long available() {
    return arrivals.isEmpty() ? 0 : arrivals.element().packet.bytes().length();
  }

  @Override
  int read(byte[] into, int offset, int length) {
    SocketCalls.Received received = receive(into, offset, length);
    return received == null ? WOULD_BLOCK : received.count();
  }

  @Override
  int write(byte[] bytes, int offset, int length) throws ErrnoException {
    sendTo(remoteAddress, remotePort, bytes, offset, length);
    return length;
  }

  @Override
  void close() {
    stack.unbind(this);
  }
}
