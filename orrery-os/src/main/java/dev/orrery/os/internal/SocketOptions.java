package dev.orrery.os.internal;

/**
 * The socket options that the kernel knows, each as one number made of Linux's level and name. Any
 * other option can be set too: it is kept, and does nothing.
 */
public final class SocketOptions {
  private static final int LEVEL = 1000;
  private static final int IP = 0;
  private static final int SOCKET = LEVEL;
  private static final int TCP = 6 * LEVEL;

  public static final int IP_MULTICAST_IF = IP + 32;
  public static final int IP_MULTICAST_TTL = IP + 33;
  public static final int IP_MULTICAST_LOOP = IP + 34;
  public static final int SO_REUSEADDR = SOCKET + 2;

  /** It reads back as twice what was asked for, within limits, and half of that holds data. */
  public static final int SO_SNDBUF = SOCKET + 7;

  /** As {@link #SO_SNDBUF}. */
  public static final int SO_RCVBUF = SOCKET + 8;

  public static final int SO_KEEPALIVE = SOCKET + 9;

  /** Seconds to linger, or -1 for off. */
  public static final int SO_LINGER = SOCKET + 13;

  public static final int SO_REUSEPORT = SOCKET + 15;
  public static final int TCP_KEEPIDLE = TCP + 4;
  public static final int TCP_KEEPINTVL = TCP + 5;
  public static final int TCP_KEEPCNT = TCP + 6;

  private SocketOptions() {}

  /** The option that setsockopt(2) means by a level and a name. */
  public static int of(int level, int name) {
    return level * LEVEL + name;
  }

  static boolean isValid(int option, int value) {
    return switch (option) {
      case TCP_KEEPIDLE, TCP_KEEPINTVL -> value >= 1 && value <= Short.MAX_VALUE;
      case TCP_KEEPCNT -> value >= 1 && value <= Byte.MAX_VALUE;
      default -> true;
    };
  }

  static int defaultOf(int option) {
    return switch (option) {
      case SO_LINGER -> -1;
      case IP_MULTICAST_TTL, IP_MULTICAST_LOOP -> 1;
      case TCP_KEEPIDLE -> 7200;
      case TCP_KEEPINTVL -> 75;
      case TCP_KEEPCNT -> 9;
      default -> 0;
    };
  }
}
