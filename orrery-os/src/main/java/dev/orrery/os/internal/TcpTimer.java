package dev.orrery.os.internal;

import java.time.Duration;

/** The one timer of a TCP connection, with the back-offs and limits of tcp(7). */
final class TcpTimer {
  /** What it is set for. */
  enum Purpose {
    NOTHING(0, 0),

    /** Six more attempts, {@code tcp_syn_retries}, take 127 s. */
    CONNECT(1_000, 6),

    /** Fifteen retransmissions, {@code tcp_retries2}, take 924.6 s. */
    RETRANSMIT(200, 15),

    /** The peer has no room. It is asked for as long as it answers. */
    WINDOW(200, 15),

    /** Its times come from the socket's options. */
    KEEP_ALIVE(0, 0);

    private final long firstInterval;
    private final int retries;

    Purpose(long firstMillis, int retries) {
      this.firstInterval = Duration.ofMillis(firstMillis).toNanos();
      this.retries = retries;
    }
  }

  private static final long LONGEST_INTERVAL = Duration.ofMinutes(2).toNanos();

  /** So often it expires for a closed socket, {@code tcp_orphan_retries}, in some 100 s. */
  private static final int ORPHAN_RETRIES = 8;

  private final Tcp tcp;
  private final long serial;
  private final Runnable expired;
  private Purpose purpose = Purpose.NOTHING;
  private long due = Kernel.NEVER;
  private long interval;
  private int unanswered;

  TcpTimer(Tcp tcp, long serial, Runnable expired) {
    this.tcp = tcp;
    this.serial = serial;
    this.expired = expired;
  }

  long serial() {
    return serial;
  }

  long due() {
    return due;
  }

  Purpose purpose() {
    return purpose;
  }

  /** How many packets it has had sent since the peer was last heard. */
  int unanswered() {
    return unanswered;
  }

  void answered() {
    unanswered = 0;
  }

  /** Begins a back-off. */
  void start(Purpose next) {
    interval = next.firstInterval;
    start(next, tcp.now() + interval);
  }

  void start(Purpose next, long at) {
    purpose = next;
    unanswered = 0;
    setDue(at);
  }

  void stop() {
    start(Purpose.NOTHING, Kernel.NEVER);
  }

  /** Whether the back-off has come to its end. */
  boolean givesUp(boolean orphan) {
    return orphan
        ? unanswered >= ORPHAN_RETRIES || interval == LONGEST_INTERVAL
        : unanswered >= purpose.retries;
  }

  /** Notes another attempt, and waits twice as long for its answer. */
  void backOff() {
    interval = Math.min(2 * interval, LONGEST_INTERVAL);
    retryIn(interval);
  }

  /** Notes another attempt, and waits so long for its answer. */
  void retryIn(long nanos) {
    unanswered++;
    setDue(tcp.now() + nanos);
  }

  /** Has the next attempt made now, and the back-off begin again. */
  void endBackOff() {
    if (purpose != Purpose.KEEP_ALIVE) {
      interval = purpose.firstInterval / 2;
      start(purpose, tcp.now());
    }
  }

  void expire() {
    setDue(Kernel.NEVER);
    expired.run();
  }

  private void setDue(long at) {
    if (due != Kernel.NEVER) {
      tcp.timers.remove(this);
    }
    due = at;
    if (at != Kernel.NEVER) {
      tcp.timers.add(this);
    }
  }
}
