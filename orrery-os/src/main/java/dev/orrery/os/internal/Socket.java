package dev.orrery.os.internal;

import java.util.HashMap;
import java.util.Map;

/** The base of TCP and UDP sockets: addresses and options. */
abstract class Socket extends OpenFile {
  final IpStack stack;
  final Map<Integer, Integer> options = new HashMap<>();
  int localAddress;
  int localPort;
  int remoteAddress;
  int remotePort;

  Socket(IpStack stack) {
    this.stack = stack;
  }

  int option(int option) {
    Integer value = options.get(option);
    return value != null ? value : SocketOptions.defaultOf(option);
  }

  /** Whether it is bound to an address that packets were sent to. */
  boolean listensAt(int address, int port) {
    return localPort == port && (localAddress == Ipv4.ANY || localAddress == address);
  }

  /** Fixes the other end, and binds this one if it is not bound. Says whether that is all. */
  abstract boolean connect(int address, int port) throws ErrnoException;
}
