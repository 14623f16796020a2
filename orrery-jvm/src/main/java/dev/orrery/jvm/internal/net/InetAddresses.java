package dev.orrery.jvm.internal.net;

import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Converts between the JDK's addresses and the kernel's, which are IPv4 in an {@code int}. */
final class InetAddresses {
  private InetAddresses() {}

  static int toInt(InetAddress address) throws SocketException {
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
