package dev.orrery.jvm.internal.net;

import dev.orrery.jvm.internal.os.Descriptor;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What TCP and UDP sockets have in common: addresses and options. */
abstract class Endpoint extends Descriptor {
  // Each option is Linux's level times a thousand, plus its number.
  static final int REUSE_ADDRESS = 1002;
  static final int SEND_BUFFER = 1007;
  static final int RECEIVE_BUFFER = 1008;
  static final int LINGER = 1013;
  static final int MULTICAST_INTERFACE = 32;

  private static final int MULTICAST_TTL = 33;
  private static final int MULTICAST_LOOP = 34;

  final Sockets sockets;
  final Map<Integer, Integer> options = new HashMap<>();
  int localAddress;
  int localPort;
  int remoteAddress;
  int remotePort;

  Endpoint(Sockets sockets) {
    this.sockets = sockets;
  }

  int option(int option) {
    Integer value = options.get(option);
    if (value != null) {
      return value;
    }
    return switch (option) {
      case SEND_BUFFER, RECEIVE_BUFFER -> 1 << 16;
      case LINGER -> -1;
      case MULTICAST_TTL, MULTICAST_LOOP -> 1;
      default -> 0;
    };
  }

  boolean loopsMulticastBack() {
    return option(MULTICAST_LOOP) != 0;
  }

  /** Whether it is bound to an address that packets were sent to. */
  boolean listensAt(int address, int port) {
    return localPort == port && (localAddress == Ip.ANY || localAddress == address);
  }

  /** Fixes the other end, and binds this one if it is not bound. Says whether that is all. */
  abstract boolean connect(int address, int port) throws IOException;
}
