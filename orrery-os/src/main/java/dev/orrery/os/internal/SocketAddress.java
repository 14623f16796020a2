package dev.orrery.os.internal;

/** An IPv4 address and a port. */
public record SocketAddress(int ip, int port) {
  @Override
  public String toString() {
    return Ipv4.text(ip) + ":" + port;
  }
}
