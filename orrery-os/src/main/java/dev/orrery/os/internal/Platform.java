package dev.orrery.os.internal;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Storage;
import java.time.Instant;
import java.util.List;

/** The simulated hardware beneath a kernel: a network, clocks, a disk and random numbers. */
public interface Platform {
  /** The names of all hosts. A host is known by its index here, which also gives its address. */
  List<String> hostNames();

  /** The index of the host that the kernel runs on. */
  int hostIndex();

  /**
   * Sends a packet to another host. A {@link Packet.Datagram} may be lost, duplicated or overtaken.
   * Any other may be delayed, but must arrive in order and once.
   */
  void send(int host, Packet packet);

  /** Is told that a TCP socket has begun to listen, perhaps on {@link Ipv4#ANY}. */
  default void listens(SocketAddress local) {}

  /** Is told that a TCP socket has begun to connect, to a host's address or a loopback one. */
  default void dials(SocketAddress remote) {}

  /** The monotonic clock. */
  long nanoTime();

  /** The wall clock. Each reading is a point at which a fault can step the clock. */
  Instant wallClock();

  /** The disk. */
  Storage disk();

  /** The kernel's own seeded stream, which is the same object at each call. */
  Choices random();

  /**
   * Called after each packet and each change to the disk, since a crash can strike at those. If one
   * has, this need not return.
   */
  void haltIfCrashed();
}
