package dev.orrery.jvm.internal.net;

import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The addresses of the simulated network: IPv4, with the world's hosts from 10.0.0.1 on. */
final class Ip {
  static final int ANY = 0;
  static final int LOOPBACK = 0x7f00_0001;
  static final int BROADCAST = 0x0a00_ffff;
  static final short PREFIX_BITS = 16;

  private static final int FIRST_HOST = 0x0a00_0001;

  private Ip() {}

  static int ofHost(int index) {
    return FIRST_HOST + index;
  }

  /** The index of the host that has an address, if it is below their number. */
  static long hostIndex(int address) {
    return Integer.toUnsignedLong(address - FIRST_HOST);
  }

  static boolean isLoopback(int address) {
    return address >>> 24 == 127;
  }

  static boolean isMulticast(int address) {
    return address >>> 28 == 0xe;
  }

  static boolean isBroadcast(int address) {
    return address == BROADCAST || address == -1;
  }

  static int of(InetAddress address) throws SocketException {
    byte[] bytes = address.getAddress();
    if (bytes.length != Integer.BYTES) {
      throw new SocketException("Protocol family unavailable");
    }
    return ByteBuffer.wrap(bytes).getInt();
  }

  static InetAddress named(@Nullable String name, int address) {
    try {
      return InetAddress.getByAddress(
          name, ByteBuffer.allocate(Integer.BYTES).putInt(address).array());
    } catch (UnknownHostException e) {
      throw new IllegalStateException(e);
    }
  }

  static InetAddress plain(int address) {
    return named(null, address);
  }
}
