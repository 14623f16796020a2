package dev.orrery.os.internal;

import dev.orrery.internal.spi.Frame;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The IP layer of one machine: its addresses, and the way between its protocols and other hosts.
 *
 * <p>It guarantees that packets between local addresses arrive at once and in order. It omits IPv6,
 * routing, and all of ICMP but the answer that a port is unreachable.
 */
final class IpStack {
  private record Local(int from, int to, Packet packet) {}

  final Platform platform;
  final Tcp tcp;
  final Udp udp;

  private final Resolver resolver;
  private final NameServer nameServer;
  private final WaitQueue waitQueue;
  private final Runnable beforeSending;

  /** This host's own address. */
  private final int address;

  private final Deque<Local> loopback = new ArrayDeque<>();

  IpStack(
      Platform platform,
      PersistentState state,
      Resolver resolver,
      WaitQueue waitQueue,
      Runnable beforeSending) {
    this.platform = platform;
    this.resolver = resolver;
    this.nameServer = new NameServer(platform, resolver);
    this.waitQueue = waitQueue;
    this.beforeSending = beforeSending;
    this.address = resolver.ownAddress();
    this.tcp = new Tcp(this, state);
    this.udp = new Udp(state);
  }

  boolean isReachable() {
    return resolver.hostCount() > 1 && (tcp.hasOpenSockets() || !udp.ports.isEmpty());
  }

  // Addresses

  /** The address that packets for a destination go to. */
  int route(int destination) throws ErrnoException {
    if (destination == Ipv4.ANY) {
      return Ipv4.LOOPBACK;
    } else if (isRemote(destination) && !resolver.isHost(destination)) {
      throw new ErrnoException(Errno.ENETUNREACH);
    }
    return destination;
  }

  /** The address that a socket sends from, given the one that it is bound to. */
  int source(int bound, int destination) throws ErrnoException {
    if (!isLocal(bound)) {
      return Ipv4.isLoopback(destination) ? Ipv4.LOOPBACK : address;
    } else if (Ipv4.isLoopback(bound) && !isLocal(destination) && !Ipv4.isGroup(destination)) {
      throw new ErrnoException(Errno.EINVAL);
    }
    return bound;
  }

  boolean isLocal(int other) {
    return other == address || Ipv4.isLoopback(other);
  }

  /** Whether packets for an address leave this machine. The name server is played by it. */
  boolean isRemote(int other) {
    return !isLocal(other) && other != Ipv4.NAME_SERVER;
  }

  boolean reaches(int other) {
    return !isRemote(other) || platform.reaches(resolver.hostAt(other));
  }

  void noteDial(SocketAddress target) {
    if (target.ip() != Ipv4.NAME_SERVER) {
      platform.dials(
          target, isLocal(target.ip()) ? platform.hostIndex() : resolver.hostAt(target.ip()));
    }
  }

  // Receiving

  boolean isAddressee(Packet packet) {
    return packet instanceof Packet.Addressed addressed
        ? Ipv4.parse(addressed.destination()) == address
        : resolver.isOriginal(address);
  }

  void receive(int host, Packet packet) {
    if (packet instanceof Packet.Addressed addressed) {
      receive(Ipv4.parse(addressed.source()), address, addressed.packet());
    } else {
      receive(Ipv4.numbered(host), address, packet);
    }
  }

  private void receive(int from, int to, Packet packet) {
    boolean taken;
    if (to == Ipv4.NAME_SERVER) {
      taken = serveNames(from, packet);
    } else {
      taken = packet.isOrdered() ? tcp.receive(from, to, packet) : udp.receive(from, to, packet);
    }
    Packet refusal = taken ? null : packet.refusal();
    if (refusal != null) {
      send(to, from, refusal);
    }
  }

  private boolean serveNames(int client, Packet packet) {
    if (!(packet instanceof Packet.Datagram query) || query.to() != NameServer.PORT) {
      return false;
    }
    String answer = nameServer.answer(query.bytes());
    if (answer != null) {
      send(
          Ipv4.NAME_SERVER,
          client,
          new Packet.Datagram(query.to(), query.from(), 0, false, answer));
    }
    return true;
  }

  void unacknowledged(int host, Packet packet) {
    boolean own = packet.missedBy() == Frame.End.SENDER;
    int peer =
        packet instanceof Packet.Addressed addressed
            ? Ipv4.parse(own ? addressed.destination() : addressed.source())
            : Ipv4.numbered(host);
    SocketAddress near = new SocketAddress(address, own ? packet.from() : packet.to());
    tcp.unacknowledged(near, new SocketAddress(peer, own ? packet.to() : packet.from()));
  }

  // Sending

  /**
   * Does what a process has asked for, which is to send a packet now or later. A crash can strike
   * just before and just after, and never in between, since the kernel outlives the process.
   */
  void handOver(int to, Packet packet, Runnable work) {
    if (isRemote(to)) {
      // A crash must keep the stores to mapped files that came before it.
      beforeSending.run();
      platform.passSend(false, resolver.hostAt(to), packet);
      work.run();
      platform.passSend(true, resolver.hostAt(to), packet);
    } else {
      work.run();
    }
  }

  void send(int from, int to, Packet packet) {
    if (!isRemote(to)) {
      sendLocally(new Local(from, to, packet));
    } else if (resolver.isOriginal(address) && resolver.isOriginal(to)) {
      platform.send(resolver.hostAt(to), packet);
    } else {
      platform.send(
          resolver.hostAt(to), new Packet.Addressed(Ipv4.text(address), Ipv4.text(to), packet));
    }
  }

  void sendToAll(Packet.Datagram packet, boolean includingSelf) {
    for (int host = 0; host < resolver.hostCount(); host++) {
      int to = resolver.addressOf(host);
      if (includingSelf || to != address) {
        handOver(to, packet, () -> send(address, to, packet));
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
}
