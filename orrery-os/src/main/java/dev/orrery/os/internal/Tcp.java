package dev.orrery.os.internal;

import dev.orrery.Choices;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The TCP layer of one machine: its ports, its connections and their timers.
 *
 * <p>A connection is kept for a minute after its socket is closed, as in {@code TIME_WAIT} and
 * {@code FIN_WAIT2}. That needs no timer: it is forgotten when somebody next looks. After some
 * boots, writes are cut at any byte.
 */
final class Tcp {
  private static final int SEGMENT = 16_384;
  private static final long TIME_WAIT = Duration.ofSeconds(60).toNanos();

  /** What tells one connection from another. */
  record Ends(SocketAddress near, SocketAddress far) {}

  private record Expiry(TcpConnection connection, long at) {}

  final PortTable<TcpSocket> ports;

  /** The timers that are set, the first due first. */
  final NavigableSet<TcpTimer> timers =
      new TreeSet<>(Comparator.comparingLong(TcpTimer::due).thenComparingLong(TcpTimer::serial));

  private final IpStack stack;
  private final Choices random;

  /** Whether writes are often cut in two, as a real network may do at any byte. */
  private final boolean splits;

  private final Map<Ends, TcpConnection> connections = new LinkedHashMap<>();
  private final Deque<Expiry> expiries = new ArrayDeque<>();
  private long timersMade;

  Tcp(IpStack stack, PersistentState state) {
    this.stack = stack;
    this.ports = new PortTable<>(state);
    this.random = stack.platform.random();
    this.splits = random.nextBoolean();
  }

  long now() {
    return stack.platform.nanoTime();
  }

  boolean hasOpenSockets() {
    return !ports.isEmpty() || connections.values().stream().anyMatch(one -> !one.isOrphan());
  }

  int segmentLength(int remaining) {
    int length = Math.min(remaining, SEGMENT);
    return splits && random.nextInt(8) == 0 ? 1 + random.nextInt(length) : length;
  }

  // Ports

  /** Fails if a socket or a connection, even one that is closed, keeps a socket from an address. */
  void requireFree(TcpSocket socket, int address, int port) throws ErrnoException {
    ports.requireShared(socket, address, port);
    forgetExpired();
    for (TcpConnection other : connections.values()) {
      if (other.ends.near.port() == port
          && other.holdsPort()
          && PortTable.conflicts(socket, address, other.socket)) {
        throw new ErrnoException(Errno.EADDRINUSE);
      }
    }
  }

  // Connections

  /** Whether a new connection can have these ends, in place of any that has run its course. */
  boolean isVacant(Ends ends) {
    TcpConnection old = find(ends);
    return old == null || old.isFinished();
  }

  void add(TcpConnection connection) {
    TcpConnection old = connections.put(connection.ends, connection);
    if (old != null) {
      // Its peer has forgotten it.
      old.reset();
    }
  }

  void remove(TcpConnection connection) {
    connections.remove(connection.ends, connection);
  }

  /** Keeps a closed connection for another minute, and says when that ends. */
  long keepForAWhile(TcpConnection connection) {
    long at = now() + TIME_WAIT;
    expiries.add(new Expiry(connection, at));
    return at;
  }

  private @Nullable TcpConnection find(Ends ends) {
    forgetExpired();
    return connections.get(ends);
  }

  private void forgetExpired() {
    while (!expiries.isEmpty() && expiries.element().at <= now()) {
      Expiry expiry = expiries.remove();
      if (expiry.connection.expiresAt() == expiry.at) {
        remove(expiry.connection);
      }
    }
  }

  List<TcpConnection> connectionsWith(int host, Resolver resolver) {
    return connections.values().stream()
        .filter(connection -> stack.isRemote(connection.ends.far.ip()))
        .filter(connection -> resolver.hostAt(connection.ends.far.ip()) == host)
        .toList();
  }

  // Receiving

  /** Takes a packet, and says whether there was a connection or a listener for it. */
  boolean receive(int from, int to, Packet packet) {
    Ends ends =
        new Ends(new SocketAddress(to, packet.to()), new SocketAddress(from, packet.from()));
    TcpConnection known = find(ends);
    if (packet instanceof Packet.Connect connect && (known == null || !known.isHandshaking())) {
      return offer(ends, connect);
    } else if (known != null) {
      known.receive(packet);
    }
    return known != null;
  }

  private boolean offer(Ends ends, Packet.Connect connect) {
    TcpSocket listener = ports.receiver(ends.far.ip(), connect, one -> one.rank(ends.near.ip()));
    // The handshake's last packet is left out, so one that could not come to its end never begins.
    if (listener != null && stack.reaches(ends.far.ip())) {
      listener.incoming(ends, connect);
    }
    return listener != null;
  }

  void unacknowledged(SocketAddress near, SocketAddress far) {
    TcpConnection connection = find(new Ends(near, far));
    if (connection != null) {
      connection.unacknowledged();
    }
  }

  // Timers

  TcpTimer newTimer(Runnable expired) {
    return new TcpTimer(this, ++timersMade, expired);
  }

  long nextTimeout() {
    return timers.isEmpty() ? Kernel.NEVER : timers.first().due();
  }

  void runTimeouts() {
    while (nextTimeout() <= now()) {
      timers.first().expire();
    }
  }

  void endBackOffs() {
    List.copyOf(timers).forEach(TcpTimer::endBackOff);
  }
}
