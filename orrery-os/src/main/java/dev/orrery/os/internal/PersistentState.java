package dev.orrery.os.internal;

import java.util.SortedMap;
import java.util.TreeMap;

/** The state that the kernels of one machine hand on from boot to boot, besides the disk. */
public final class PersistentState {
  /** How many ephemeral ports there are. */
  static final int PORTS = 28_000;

  private static final int FIRST_PORT = 32_768;

  /** The attributes of files by their paths, which the simulated disk does not hold. */
  final SortedMap<String, Attributes> attributes = new TreeMap<>();

  private int portsUsed;
  private long inodesUsed;

  /** Creates that of a machine which has never run. */
  public PersistentState() {}

  /** The next ephemeral port. It goes on across boots, so that a new connection is no old one. */
  int nextPort() {
    return FIRST_PORT + portsUsed++ % PORTS;
  }

  /** A number that no other file of this machine has. */
  long nextInode() {
    return ++inodesUsed;
  }
}
