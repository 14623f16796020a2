package dev.orrery.os.internal;

/** The addresses of the simulated network: IPv4, with the world's hosts from 10.0.0.1 on. */
public final class Ipv4 {
  public static final int ANY = 0;
  public static final int LOOPBACK = 0x7f00_0001;
  public static final int BROADCAST = 0x0a00_ffff;

  /** The length of the prefix that all hosts share. */
  public static final short PREFIX_BITS = 16;

  private static final int FIRST_HOST = 0x0a00_0001;

  private Ipv4() {}

  static int ofHost(int index) {
    return FIRST_HOST + index;
  }

  /** The index of the host that has an address, if it is below their number. */
  static long hostIndex(int address) {
    return Integer.toUnsignedLong(address - FIRST_HOST);
  }

  /** Whether an address lies in 127.0.0.0/8. */
  public static boolean isLoopback(int address) {
    return address >>> 24 == 127;
  }

  static boolean isMulticast(int address) {
    return address >>> 28 == 0xe;
  }

  static boolean isBroadcast(int address) {
    return address == BROADCAST || address == -1;
  }

  static String text(int address) {
    return (address >>> 24)
        + "."
        + (address >>> 16 & 0xff)
        + "."
        + (address >>> 8 & 0xff)
        + "."
        + (address & 0xff);
  }
}
