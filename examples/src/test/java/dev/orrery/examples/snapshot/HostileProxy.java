package dev.orrery.examples.snapshot;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** Stands before one loopback UDP port, and drops, duplicates and reorders what is sent to it. */
final class HostileProxy implements AutoCloseable {
  private static final int PERCENT_EACH = 5;
  private static final int MOST_HELD = 8;

  final AtomicLong dropped = new AtomicLong();
  final AtomicLong duplicated = new AtomicLong();
  final AtomicLong reordered = new AtomicLong();

  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
  private final List<byte[]> held = new ArrayList<>();
  private final Random random;

  /** It outlives the process behind it, so the next one may get what was meant for the last. */
  volatile int target;

  HostileProxy(long seed) throws IOException {
    random = new Random(seed);
    Thread.ofPlatform().daemon().start(this::relay);
  }

  int port() {
    return socket.getLocalPort();
  }

  private void relay() {
    byte[] buffer = new byte[1 << 16];
    while (!socket.isClosed()) {
      try {
        DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
        socket.receive(packet);
        mistreat(Arrays.copyOf(buffer, packet.getLength()));
      } catch (IOException e) {
        // It is one more loss, unless the socket has been closed.
      }
    }
  }

  private void mistreat(byte[] datagram) throws IOException {
    switch (random.nextInt(100) / PERCENT_EACH) {
      case 0 -> dropped.incrementAndGet();
      case 1 -> {
        duplicated.incrementAndGet();
        forward(datagram);
        held.add(datagram);
      }
      case 2 -> {
        reordered.incrementAndGet();
        held.add(datagram);
      }
      default -> forward(datagram);
    }
    if (held.size() > random.nextInt(MOST_HELD)) {
      forward(held.remove(random.nextInt(held.size())));
    }
  }

  private void forward(byte[] datagram) throws IOException {
    socket.send(
        new DatagramPacket(datagram, datagram.length, InetAddress.getLoopbackAddress(), target));
  }

  @Override
  public void close() {
    socket.close();
  }
}
