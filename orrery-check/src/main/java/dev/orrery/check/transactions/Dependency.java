package dev.orrery.check.transactions;

/**
 * A reason why one transaction comes before another.
 *
 * @param cause the access of the first that it rests on, unless it is an order in time
 * @param effect the same for the second
 * @param supposed whether it holds only if two writes had one of their two possible orders
 */
record Dependency(Kind kind, int from, int to, int cause, int effect, boolean supposed) {
  enum Kind {
    /** The second overwrote what the first wrote. */
    WW,
    /** The second read what the first wrote. */
    WR,
    /** The second overwrote what the first read. */
    RW,
    /** One process began the second after the first had ended. */
    PROCESS,
    /** The second began after the first had ended. */
    REALTIME
  }
}
