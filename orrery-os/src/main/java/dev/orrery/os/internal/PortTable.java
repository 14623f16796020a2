package dev.orrery.os.internal;

import static dev.orrery.os.internal.SocketOptions.SO_REUSEADDR;
import static dev.orrery.os.internal.SocketOptions.SO_REUSEPORT;

import dev.orrery.internal.util.values.Mix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The open sockets of one protocol by the ports that they are bound to, as in socket(7). */
final class PortTable<S extends IpSocket> {
  /** The rank of a socket that does not take a packet. */
  static final int UNFIT = -1;

  private final PersistentState state;
  private final Map<Integer, List<S>> ports = new HashMap<>();

  PortTable(PersistentState state) {
    this.state = state;
  }

  boolean isEmpty() {
    return ports.isEmpty();
  }

  /** The sockets at a port, oldest first. */
  List<S> at(int port) {
    return ports.getOrDefault(port, List.of());
  }

  /** Binds a socket. Port zero asks for a free one. */
  void bind(S socket, int address, int port) throws ErrnoException {
    int chosen = port == 0 ? freePort() : port;
    requireShared(socket, address, chosen);
    socket.localAddress = address;
    socket.localPort = chosen;
    ports.computeIfAbsent(chosen, unused -> new ArrayList<>(1)).add(socket);
  }

  void bindIfUnbound(S socket) throws ErrnoException {
    if (socket.localPort == 0) {
      bind(socket, Ipv4.ANY, 0);
    }
  }

  void unbind(S socket) {
    List<S> sharing = ports.get(socket.localPort);
    if (sharing != null && sharing.remove(socket) && sharing.isEmpty()) {
      ports.remove(socket.localPort);
    }
  }

  /** Fails unless every other socket at an address lets this one be there too. */
  void requireShared(S socket, int address, int port) throws ErrnoException {
    for (S other : at(port)) {
      if (conflicts(socket, address, other)) {
        throw new ErrnoException(Errno.EADDRINUSE);
      }
    }
  }

  static boolean conflicts(IpSocket socket, int address, IpSocket other) {
    boolean listening = other instanceof TcpSocket tcp && tcp.isListening();
    boolean shared =
        (socket.isOn(SO_REUSEADDR) && other.isOn(SO_REUSEADDR) && !listening)
            || (socket.isOn(SO_REUSEPORT) && other.isOn(SO_REUSEPORT));
    return !other.equals(socket) && (address == Ipv4.ANY || other.listensAt(address)) && !shared;
  }

  /**
   * The one socket that gets a packet: the newest of the highest rank, or under {@code
   * SO_REUSEPORT} the one of those that the sender's address picks.
   */
  @Nullable S receiver(int sender, Packet packet, ToIntFunction<S> rank) {
    List<S> best = new ArrayList<>(1);
    int highest = 0;
    for (S socket : at(packet.to())) {
      int own = rank.applyAsInt(socket);
      if (own > highest) {
        best.clear();
        highest = own;
      }
      if (own == highest) {
        best.add(socket);
      }
    }
    if (best.isEmpty()) {
      return null;
    }
    S newest = best.get(best.size() - 1);
    return best.size() > 1 && newest.isOn(SO_REUSEPORT)
        ? best.get((int) Mix.below(Mix.of(sender, packet.from()), best.size()))
        : newest;
  }

  private int freePort() throws ErrnoException {
    for (int tried = 0; tried < PersistentState.PORTS; tried++) {
      int candidate = state.nextPort();
      if (!ports.containsKey(candidate)) {
        return candidate;
      }
    }
    throw new ErrnoException(Errno.EADDRINUSE);
  }
}
