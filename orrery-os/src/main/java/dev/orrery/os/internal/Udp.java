package dev.orrery.os.internal;

/** The UDP layer of one machine: its ports, and which socket gets what arrives. */
final class Udp {
  final PortTable<UdpSocket> ports;

  Udp(PersistentState state) {
    this.ports = new PortTable<>(state);
  }

  /** Takes a datagram or the news that one was refused, and says whether a socket was there. */
  boolean receive(int from, int to, Packet packet) {
    if (packet instanceof Packet.Datagram datagram && datagram.group() != 0) {
      for (UdpSocket member : ports.at(packet.to())) {
        if (member.isIn(datagram.group())
            && member.rank(from, packet.from(), datagram.group()) != PortTable.UNFIT) {
          member.offer(from, datagram);
        }
      }
      return true;
    }
    UdpSocket socket = ports.receiver(from, packet, one -> one.rank(from, packet.from(), to));
    if (socket == null) {
      return false;
    } else if (packet instanceof Packet.Datagram datagram) {
      socket.offer(from, datagram);
    } else {
      socket.refused();
    }
    return true;
  }
}
