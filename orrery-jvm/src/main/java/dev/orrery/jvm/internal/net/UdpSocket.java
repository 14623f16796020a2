package dev.orrery.jvm.internal.net;

import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A UDP socket. Datagrams meet the link's loss and duplication; none is answered by ICMP. */
final class UdpSocket extends Endpoint {
  /** A datagram and the address that it came from. */
  record Arrival(int from, Packet.Datagram packet) {}

  private static final int LARGEST = 65_507;
  private static final int MOST_QUEUED = 10_000;

  final Set<Integer> groups = new HashSet<>();

  private final Deque<Arrival> arrivals = new ArrayDeque<>();

  UdpSocket(Sockets sockets) {
    super(sockets);
  }

  @Override
  boolean connect(int address, int port) throws IOException {
    remoteAddress =
        Ip.isMulticast(address) || Ip.isBroadcast(address) ? address : sockets.route(address, port);
    remotePort = port;
    sockets.bindIfUnbound(this);
    if (localAddress == Ip.ANY) {
      localAddress = sockets.sourceFor(remoteAddress);
    }
    return true;
  }

  void offer(int from, int to, Packet.Datagram packet) {
    int group = packet.group();
    boolean wanted =
        group == 0
            ? listensAt(to, packet.to())
            : listensAt(group, packet.to()) && (Ip.isBroadcast(group) || groups.contains(group));
    boolean fromPeer = remotePort == 0 || (remoteAddress == from && remotePort == packet.from());
    if (wanted && fromPeer && arrivals.size() < MOST_QUEUED) {
      arrivals.add(new Arrival(from, packet));
    }
  }

  @Nullable Arrival take() {
    return arrivals.poll();
  }

  void sendTo(int address, int port, byte[] bytes, int offset, int length) throws IOException {
    if (length > LARGEST) {
      throw new SocketException("Message too long");
    }
    sockets.bindIfUnbound(this);
    String content = ByteQueue.pack(bytes, offset, length);
    if (Ip.isMulticast(address) || Ip.isBroadcast(address)) {
      sockets.sendToAll(
          new Packet.Datagram(localPort, port, address, content), loopsMulticastBack());
    } else {
      int target = sockets.route(address, port);
      sockets.send(
          sockets.sourceFor(target), target, new Packet.Datagram(localPort, port, 0, content));
    }
  }

  @Override
  public int events() {
    return arrivals.isEmpty() ? WRITABLE : WRITABLE | READABLE;
  }

  @Override
  public long available() {
    return arrivals.isEmpty() ? 0 : arrivals.element().packet.bytes().length();
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    Arrival arrival = take();
    if (arrival == null) {
      return WOULD_BLOCK;
    }
    int count = Math.min(length, arrival.packet.bytes().length());
    ByteQueue.unpack(arrival.packet.bytes(), 0, into, offset, count);
    return count;
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    sendTo(remoteAddress, remotePort, bytes, offset, length);
    return length;
  }

  @Override
  public void close() {
    sockets.unbind(this);
  }
}
