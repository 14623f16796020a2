package dev.orrery.os.internal;

/** The addresses of the simulated network: IPv4, with the world's hosts from 10.0.0.1 on. */
public final class Ipv4 {
  public static final int ANY = 0;
  public static final int LOOPBACK = 0x7f00_0001;
  public static final int BROADCAST = 0x0a00_ffff;

  /** The length of the prefix that all hosts share. */
  public static final short PREFIX_BITS = 16;

  /** That of the name server, which is no host. */
  static final int NAME_SERVER = 0x0a00_00fe;

  private static final int FIRST_HOST = 0x0a00_0001;

  private Ipv4() {}

  /** The address with a number, counting from 0 among those that hosts can have. */
  static int numbered(int number) {
    int address = FIRST_HOST + number;
    return address < NAME_SERVER ? address : address + 1;
  }

  /** The inverse of {@link #numbered}. It is far beyond any host's for another address. */
  static long numberOf(int address) {
    long number = Integer.toUnsignedLong(address - FIRST_HOST);
    return address == NAME_SERVER ? Integer.MAX_VALUE : address > NAME_SERVER ? number - 1 : number;
  }

  /** Whether an address lies in 127.0.0.0/8. */
  public static boolean isLoopback(int address) {
    return address >>> 24 == 127;
  }

  static boolean isMulticast(int address) {
    return address >>> 28 == 0xe;
  }

  /** Whether an address is that of many hosts. */
  static boolean isGroup(int address) {
    return isMulticast(address) || isBroadcast(address);
  }

  static boolean isBroadcast(int address) {
    return address == BROADCAST || address == -1;
  }

  /** The inverse of {@link #text}. */
  static int parse(String text) {
    int address = 0;
    for (String part : text.split("\\.", -1)) {
      address = address << Byte.SIZE | Integer.parseInt(part);
    }
    return address;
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
