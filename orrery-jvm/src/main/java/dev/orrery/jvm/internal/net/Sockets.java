package dev.orrery.jvm.internal.net;

import dev.orrery.NodeId;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Hosted;
import dev.orrery.internal.world.Refusal;
import dev.orrery.jvm.internal.os.HostProcess;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.NetworkStack;
import java.io.IOException;
import java.net.BindException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The network stack of one process: ports, connections and the way to other hosts. */
public final class Sockets implements NetworkStack {
  private static final int SEGMENT = 16_384;
  private static final long PROBE_NANOS = 5_000_000_000L;

  private record Connection(int remoteAddress, int remotePort, int localPort) {}

  private record Local(int from, int to, Packet packet) {}

  private record Stall(TcpSocket socket, long probeAt) {}

  final HostProcess process;

  /** Oldest first, and so in the order in which they time out. */
  final Deque<TcpSocket> connecting = new ArrayDeque<>();

  /** Those that have had no room to write, in the order in which they are to probe. */
  private final Deque<Stall> stalled = new ArrayDeque<>();

  /** This host's own address. */
  final int address;

  private final List<NodeId> hosts;
  private final Rng random;

  /** In some lives writes are often cut in two, as a real network may do at any byte. */
  private final boolean splits;

  private final Map<Integer, List<Endpoint>> ports = new HashMap<>();
  private final Map<Connection, TcpSocket> connections = new LinkedHashMap<>();
  private final Deque<Local> loopback = new ArrayDeque<>();

  /** Creates one with no sockets. */
  public Sockets(HostProcess process, Rng random) {
    this.process = process;
    this.hosts = process.context.hosts();
    this.address = Ip.ofHost(hosts.indexOf(process.context.self()));
    this.random = random;
    this.splits = random.nextBoolean();
  }

  @Override
  public boolean isReachable() {
    return hosts.size() > 1 && (!ports.isEmpty() || !connections.isEmpty());
  }

  static Sockets of(HostThread caller) {
    return (Sockets) caller.process.sockets;
  }

  @Override
  public void receive(NodeId from, Object message) {
    if (!(message instanceof Packet packet)) {
      throw new Refusal(
          from + " sent a message to the host " + process.name() + ", which takes only packets");
    }
    receive(Ip.ofHost(hosts.indexOf(from)), address, packet);
  }

  private void receive(int from, int to, Packet packet) {
    if (packet instanceof Packet.Datagram datagram) {
      for (Endpoint socket : boundTo(packet.to())) {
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
      for (Endpoint socket : boundTo(packet.to())) {
        if (socket instanceof TcpSocket tcp
            && tcp.isListening()
            && tcp.listensAt(to, packet.to())) {
          tcp.incoming(from, to, connect);
          return;
        }
      }
    }
    if (known == null && packet instanceof Hosted.Refusable refusable) {
      send(to, from, (Packet) refusable.refusal());
    }
  }

  @Override
  public long nextTimeout() {
    return Math.min(nextConnectDeadline(), nextProbe());
  }

  private long nextProbe() {
    return stalled.isEmpty() ? HostThread.NEVER : stalled.element().probeAt;
  }

  private long nextConnectDeadline() {
    return connecting.isEmpty() ? HostThread.NEVER : connecting.element().connectDeadline;
  }

  @Override
  public void expire() {
    while (nextConnectDeadline() <= process.scheduler.now()) {
      connecting.element().breakOff("Connection timed out");
    }
    while (nextProbe() <= process.scheduler.now()) {
      stalled.remove().socket.probe();
    }
  }

  @Override
  public void resetConnectionsWith(NodeId peer) {
    int remote = Ip.ofHost(hosts.indexOf(peer));
    for (TcpSocket socket : List.copyOf(connections.values())) {
      if (socket.remoteAddress == remote) {
        socket.breakOff("Connection refused");
      }
    }
  }

  @Override
  public void closeAll(BiConsumer<NodeId, Object> send) {
    for (TcpSocket socket : connections.values()) {
      Packet farewell = socket.farewell();
      if (farewell != null && !isLocal(socket.remoteAddress)) {
        send.accept(hostAt(socket.remoteAddress), farewell);
      }
    }
  }

  // For sockets

  void bind(Endpoint socket, int local, int port) throws IOException {
    if (local != Ip.ANY
        && !isLocal(local)
        && !(socket instanceof UdpSocket && Ip.isMulticast(local))) {
      throw new BindException("Cannot assign requested address");
    }
    while (port == 0) {
      int candidate = process.machine.nextPort();
      port = ports.containsKey(candidate) ? 0 : candidate;
    }
    for (Endpoint other : boundTo(port)) {
      boolean overlaps =
          other.localAddress == local || other.localAddress == Ip.ANY || local == Ip.ANY;
      boolean shared =
          socket instanceof UdpSocket
              && socket.option(Endpoint.REUSE_ADDRESS) != 0
              && other.option(Endpoint.REUSE_ADDRESS) != 0;
      if (other.getClass() == socket.getClass() && overlaps && !shared) {
        throw new BindException("Address already in use");
      }
    }
    socket.localAddress = local;
    socket.localPort = port;
    ports.computeIfAbsent(port, _ -> new ArrayList<>()).add(socket);
  }

  void bindIfUnbound(Endpoint socket) throws IOException {
    if (socket.localPort == 0) {
      bind(socket, Ip.ANY, 0);
    }
  }

  void unbind(Endpoint socket) {
    List<Endpoint> sharing = ports.get(socket.localPort);
    if (sharing != null && sharing.remove(socket) && sharing.isEmpty()) {
      ports.remove(socket.localPort);
    }
  }

  void opened(TcpSocket socket) {
    connections.put(connectionOf(socket), socket);
  }

  /** A writer with no room sends nothing, so only a probe finds out that its peer has rebooted. */
  void probeLater(TcpSocket socket) {
    if (!isLocal(socket.remoteAddress)
        && stalled.stream().noneMatch(stall -> stall.socket.equals(socket))) {
      stalled.add(new Stall(socket, process.scheduler.after(PROBE_NANOS)));
    }
  }

  void closed(TcpSocket socket) {
    connections.remove(connectionOf(socket), socket);
    connecting.remove(socket);
  }

  /** The address that packets for a destination go to. One that no host has ends the run. */
  int route(int destination, int port) {
    if (destination == Ip.ANY) {
      return Ip.LOOPBACK;
    }
    if (!isLocal(destination) && Ip.hostIndex(destination) >= hosts.size()) {
      process.refuse(
          "reaching "
              + Ip.plain(destination).getHostAddress()
              + ":"
              + port
              + ", which lies outside the simulation,");
    }
    return destination;
  }

  int sourceFor(int destination) {
    return Ip.isLoopback(destination) ? Ip.LOOPBACK : address;
  }

  int segmentLength(int remaining) {
    int length = Math.min(remaining, SEGMENT);
    return splits && random.nextInt(8) == 0 ? 1 + random.nextInt(length) : length;
  }

  void send(int from, int to, Packet packet) {
    if (isLocal(to)) {
      sendLocally(new Local(from, to, packet));
      process.stopIfCrashed();
      return;
    }
    // A crash may strike at the send, and must keep the stores that came before it.
    process.files.writeBackMappings();
    if (packet instanceof Packet.Datagram) {
      process.context.send(hostAt(to), packet);
    } else if (packet instanceof Packet.Accept || packet instanceof Packet.Reset) {
      process.context.answer(hostAt(to), packet);
    } else {
      process.context.sendOrdered(hostAt(to), packet);
    }
    process.stopIfCrashed();
  }

  void sendToAll(Packet.Datagram packet, boolean includingSelf) {
    for (int i = 0; i < hosts.size(); i++) {
      if (includingSelf || Ip.ofHost(i) != address) {
        send(address, Ip.ofHost(i), packet);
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
      process.descriptors.changed();
    }
  }

  // Names

  /** The address of a host by its name, or zero. */
  int lookUp(String name) {
    for (int i = 0; i < hosts.size(); i++) {
      if (hosts.get(i).name().equalsIgnoreCase(name)) {
        return Ip.ofHost(i);
      }
    }
    return name.equalsIgnoreCase("localhost") ? Ip.LOOPBACK : 0;
  }

  @Nullable String nameOf(int other) {
    return other == Ip.LOOPBACK
        ? "localhost"
        : Ip.hostIndex(other) < hosts.size() ? hostAt(other).name() : null;
  }

  private NodeId hostAt(int other) {
    return hosts.get((int) Ip.hostIndex(other));
  }

  private boolean isLocal(int other) {
    return other == address || Ip.isLoopback(other);
  }

  private List<Endpoint> boundTo(int port) {
    return ports.getOrDefault(port, List.of());
  }

  private static Connection connectionOf(TcpSocket socket) {
    return new Connection(socket.remoteAddress, socket.remotePort, socket.localPort);
  }
}
