package dev.orrery.os.internal;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Storage;
import dev.orrery.trace.Step.NameFault.LookUps;
import java.time.Instant;
import java.util.List;

/** The simulated hardware beneath a kernel: a network, clocks, a disk and random numbers. */
public interface Platform {
  /**
   * The names of all hosts. A host is known by its index here, which also gives its first address.
   */
  List<String> hostNames();

  /** The index of the host that the kernel runs on. */
  int hostIndex();

  /** How often a host has been given a new address. That of this host is fixed for a boot. */
  default int addressChanges(int host) {
    return 0;
  }

  /** What becomes of this host's look-ups of names at present. */
  default LookUps lookUps() {
    return LookUps.WORK;
  }

  /**
   * Sends a packet to another host, as a {@link dev.orrery.internal.spi.Frame} says. If it is
   * missed, the platform later calls {@link Kernel#unacknowledged}.
   */
  void send(int host, Packet packet);

  /** Whether a packet that was sent now would get to a host. */
  default boolean reaches(int host) {
    return true;
  }

  /**
   * Called just before and just after a process hands over something for another host, since a
   * crash can strike there. If one has, this need not return.
   */
  default void passSend(boolean after, int host, Packet packet) {}

  /** Is told that a TCP socket has begun to listen, perhaps on {@link Ipv4#ANY}. */
  default void listens(SocketAddress local) {}

  /** Is told that a TCP socket has begun to connect to a host, which may be this one. */
  default void dials(SocketAddress remote, int host) {}

  /** The monotonic clock. */
  long nanoTime();

  /** The wall clock. Each reading is a point at which a fault can step the clock. */
  Instant wallClock();

  /** The disk. */
  Storage disk();

  /** The kernel's own seeded stream, which is the same object at each call. */
  Choices random();

  /**
   * Called after each change to the disk, since a crash can strike there. If one has, this need not
   * return.
   */
  void haltIfCrashed();
}
