package dev.orrery.os.internal;

import dev.orrery.Choices;

/** The state that the kernels of one machine hand on from boot to boot, besides the disk. */
public final class PersistentState {
  /** How many ephemeral ports there are. */
  static final int PORTS = 28_000;

  private static final int FIRST_PORT = 32_768;

  private int portsUsed;
  private long listingSeed = -1;

  /** Creates that of a machine which has never run. */
  public PersistentState() {}

  /** The next ephemeral port. It goes on across boots, so that a new connection is no old one. */
  int nextPort() {
    return FIRST_PORT + portsUsed++ % PORTS;
  }

  /** The seed of the order in which directories are listed. It is drawn when first needed. */
  long listingSeed(Choices random) {
    if (listingSeed < 0) {
      listingSeed = random.nextLong(Long.MAX_VALUE);
    }
    return listingSeed;
  }
}
