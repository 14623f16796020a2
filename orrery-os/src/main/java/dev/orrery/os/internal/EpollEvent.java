package dev.orrery.os.internal;

/** A descriptor that epoll has found ready, and for what, as the bits of {@link Poll}. */
public record EpollEvent(int fd, int events) {
  /** {@code EPOLLONESHOT}: an interest with this bit ends when it is first reported. */
  public static final int ONE_SHOT = 1 << 30;
}
