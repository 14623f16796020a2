package dev.orrery.os.internal;

import dev.orrery.Choices;
import dev.orrery.internal.spi.Refusable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The network stack of one machine: its ports, its connections and the way to other hosts.
 *
 * <p>It guarantees that packets between local addresses arrive at once and in order. After some
 * boots it cuts writes at any byte. It omits IPv6, ICMP, routing and {@code SO_REUSEPORT}.
 */
final class IpStack {
  private static final int SEGMENT = 16_384;
  private static final long PROBE_NANOS = 5_000_000_000L;

  /** Linux gives up after six attempts. */
  private static final long CONNECT_NANOS = 127_000_000_000L;

  private record Connection(int remoteAddress, int remotePort, int localPort) {}

  private record Local(int from, int to, Packet packet) {}

  private record Timeout(TcpSocket socket, long at) {}

  private final Platform platform;
  private final PersistentState state;
  private final Resolver resolver;
  private final WaitQueue waitQueue;
  private final Runnable beforeSending;
  private final Choices random;

  /** This host's own address. */
  private final int address;

  /** Whether writes are often cut in two, as a real network may do at any byte. */
  private final boolean splits;

  private final Map<Integer, List<Socket>> ports = new HashMap<>();
  private final Map<Connection, TcpSocket> connections = new LinkedHashMap<>();
  private final Deque<Local> loopback = new ArrayDeque<>();

  /** Attempts to connect, oldest first, and so in the order in which they time out. */
  private final Deque<Timeout> connecting = new ArrayDeque<>();

  /** Those that have had no room to write, in the order in which they are to probe. */
  private final Deque<Timeout> stalled = new ArrayDeque<>();

  IpStack(
      Platform platform,
      PersistentState state,
      Resolver resolver,
      WaitQueue waitQueue,
      Runnable beforeSending) {
    this.platform = platform;
    this.state = state;
    this.resolver = resolver;
    this.waitQueue = waitQueue;
    this.beforeSending = beforeSending;
    this.address = resolver.ownAddress();
    this.random = platform.random();
    this.splits = random.nextBoolean();
  }

  boolean isReachable() {
    return resolver.hostCount() > 1 && (!ports.isEmpty() || !connections.isEmpty());
  }

  // Receiving

  void receive(int from, int to, Packet packet) {
    if (packet instanceof Packet.Datagram datagram) {
      for (Socket socket : boundTo(packet.to())) {
        if (socket instanceof UdpSocket udp) {
          udp.offer(from, to, datagram);
        }
      }
      return;
    }
    TcpSocket known = connections.get(new Connection(from, packet.from(), packet.to()));
    if (known != null) {
      known.receive(packet);
    }
    if (packet instanceof Packet.Connect connect) {
      for (Socket socket : boundTo(packet.to())) {
        if (socket instanceof TcpSocket tcp
            && tcp.isListening()
            && tcp.listensAt(to, packet.to())) {
          tcp.incoming(from, to, connect);
          return;
        }
      }
    }
    if (known == null && packet instanceof Refusable refusable) {
      send(to, from, (Packet) refusable.refusal());
    }
  }

  // Timeouts

  long nextTimeout() {
    return Math.min(first(connecting), first(stalled));
  }

  void runTimeouts() {
    while (first(connecting) <= platform.nanoTime()) {
      connecting.element().socket.abort(Errno.ETIMEDOUT);
    }
    while (first(stalled) <= platform.nanoTime()) {
      stalled.remove().socket.probe();
    }
  }

  /** A writer with no room sends nothing, so only a probe finds out that its peer has rebooted. */
  void probeLater(TcpSocket socket) {
    if (!isLocal(socket.remoteAddress)
        && stalled.stream().noneMatch(stall -> stall.socket.equals(socket))) {
      stalled.add(new Timeout(socket, platform.nanoTime() + PROBE_NANOS));
    }
  }

  private static long first(Deque<Timeout> timeouts) {
    return timeouts.isEmpty() ? Kernel.NEVER : timeouts.element().at;
  }

  // Ports

  void bind(Socket socket, int local, int port) throws ErrnoException {
    if (local != Ipv4.ANY
        && !isLocal(local)
        && !(socket instanceof UdpSocket && Ipv4.isMulticast(local))) {
      throw new ErrnoException(Errno.EADDRNOTAVAIL);
    }
    while (port == 0) {
      int candidate = state.nextPort();
      port = ports.containsKey(candidate) ? 0 : candidate;
    }
    for (Socket other : boundTo(port)) {
      boolean overlaps =
          other.localAddress == local || other.localAddress == Ipv4.ANY || local == Ipv4.ANY;
      boolean shared =
          socket instanceof UdpSocket
              && socket.option(SocketOptions.SO_REUSEADDR) != 0
              && other.option(SocketOptions.SO_REUSEADDR) != 0;
      if (other.getClass() == socket.getClass() && overlaps && !shared) {
        throw new ErrnoException(Errno.EADDRINUSE);
      }
    }
    socket.localAddress = local;
    socket.localPort = port;
    ports.computeIfAbsent(port, unused -> new ArrayList<>()).add(socket);
  }

  void bindIfUnbound(Socket socket) throws ErrnoException {
    if (socket.localPort == 0) {
      bind(socket, Ipv4.ANY, 0);
    }
  }

  void unbind(Socket socket) {
    List<Socket> sharing = ports.get(socket.localPort);
    if (sharing != null && sharing.remove(socket) && sharing.isEmpty()) {
      ports.remove(socket.localPort);
    }
  }

  private List<Socket> boundTo(int port) {
    return ports.getOrDefault(port, List.of());
  }

  // Connections

  void addConnection(TcpSocket socket) {
    connections.put(connectionOf(socket), socket);
  }

  void removeConnection(TcpSocket socket) {
    connections.remove(connectionOf(socket), socket);
    cancelConnectTimeout(socket);
  }

  void startListening(TcpSocket socket) {
    platform.listens(new SocketAddress(socket.localAddress, socket.localPort));
  }

  void startConnecting(TcpSocket socket) {
    platform.dials(new SocketAddress(socket.remoteAddress, socket.remotePort));
    connecting.add(new Timeout(socket, platform.nanoTime() + CONNECT_NANOS));
  }

  void cancelConnectTimeout(TcpSocket socket) {
    connecting.removeIf(timeout -> timeout.socket.equals(socket));
  }

  void resetConnectionsWith(int remote) {
    for (TcpSocket socket : List.copyOf(connections.values())) {
      if (socket.remoteAddress == remote) {
        socket.abort(Errno.ECONNREFUSED);
      }
    }
  }

  /** Closes a process's connections, oldest first, with those that it has yet to accept. */
  void closeConnectionsOf(DescriptorTable owner) {
    for (TcpSocket socket : List.copyOf(connections.values())) {
      if (socket.owner.equals(owner)) {
        socket.close();
      }
    }
  }

  private static Connection connectionOf(TcpSocket socket) {
    return new Connection(socket.remoteAddress, socket.remotePort, socket.localPort);
  }

  // Sending

  /** The address that packets for a destination go to. */
  int route(int destination) throws ErrnoException {
    if (destination == Ipv4.ANY) {
      return Ipv4.LOOPBACK;
    } else if (!isLocal(destination) && !resolver.isHost(destination)) {
      throw new ErrnoException(Errno.ENETUNREACH);
    }
    return destination;
  }

  int sourceFor(int destination) {
    return Ipv4.isLoopback(destination) ? Ipv4.LOOPBACK : address;
  }

  int segmentLength(int remaining) {
    int length = Math.min(remaining, SEGMENT);
    return splits && random.nextInt(8) == 0 ? 1 + random.nextInt(length) : length;
  }

  void send(int from, int to, Packet packet) {
    if (isLocal(to)) {
      sendLocally(new Local(from, to, packet));
    } else {
      // A crash may strike at the send, and must keep the stores to mapped files before it.
      beforeSending.run();
      platform.send((int) Ipv4.hostIndex(to), packet);
    }
    platform.haltIfCrashed();
  }

  void sendToAll(Packet.Datagram packet, boolean includingSelf) {
    for (int i = 0; i < resolver.hostCount(); i++) {
      if (includingSelf || Ipv4.ofHost(i) != address) {
        send(address, Ipv4.ofHost(i), packet);
      }
    }
  }

  /** Local packets arrive at once, but an answer only after what it answers has been handled. */
  private void sendLocally(Local sent) {
    loopback.add(sent);
    if (loopback.size() == 1) {
      for (Local next = sent; next != null; next = loopback.peek()) {
        receive(next.from, next.to, next.packet);
        loopback.remove();
      }
      waitQueue.wakeReady();
    }
  }

  private boolean isLocal(int other) {
    return other == address || Ipv4.isLoopback(other);
  }
}
