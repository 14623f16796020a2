package dev.orrery.protocols;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The receiving end of a link: drops duplicates, and holds back what arrives early. */
final class Inbox<M> {
  private final Map<Long, M> early = new TreeMap<>();
  private long delivered;

  /** Takes a message in, unless it lies beyond the window. Says whether it may be acknowledged. */
  boolean accept(long number, M message, int window) {
    if (number > delivered + window) {
      return false;
    } else if (number > delivered) {
      early.put(number, message);
    }
    return true;
  }

  /** The next message in order, if it has arrived. */
  @Nullable M poll() {
    M next = early.remove(delivered + 1);
    if (next != null) {
      delivered++;
    }
    return next;
  }

  long delivered() {
    return delivered;
  }
}
