package dev.orrery.protocols;

import static java.util.Objects.requireNonNull;

import java.util.NavigableMap;
import java.util.TreeMap;

/** The sending end of a link: keeps each message until it is acknowledged. */
final class Outbox<M> {
  /** A message counts as lost once one this far behind it has arrived. */
  private static final int OVERTAKEN_BY = 3;

  /** Puts one message on the network. */
  interface Wire<M> {
    void transmit(long number, boolean probe, M message);
  }

  private final NavigableMap<Long, M> unacknowledged = new TreeMap<>();

  /** The highest numbers given out, transmitted, and sent again ahead of the timer. */
  private long numbered;

  private long transmitted;
  private long hurried;

  /** The highest number transmitted before the probe that is unanswered, or zero. */
  private long probed;

  void add(M message) {
    unacknowledged.put(++numbered, message);
  }

  boolean isEmpty() {
    return unacknowledged.isEmpty();
  }

  /** The distance from the oldest unacknowledged message to the newest. */
  long span() {
    return isEmpty() ? 0 : numbered - unacknowledged.firstKey() + 1;
  }

  /** Transmits the messages that the window now admits for the first time. */
  void transmitNew(int window, Wire<M> wire) {
    long limit = Math.min(numbered, numbered - span() + window);
    while (transmitted < limit) {
      transmitted++;
      wire.transmit(transmitted, false, requireNonNull(unacknowledged.get(transmitted)));
    }
  }

  /**
   * After a silence, sends the oldest message again, and no other. The peer may just be slow, and a
   * whole window for each time-out would then bury it.
   */
  void probe(Wire<M> wire) {
    long oldest = unacknowledged.firstKey();
    probed = transmitted;
    wire.transmit(oldest, true, requireNonNull(unacknowledged.get(oldest)));
  }

  /** Forgets what has arrived, and resends what now seems lost. Says whether that was news. */
  boolean acknowledge(Packet.Ack<M> ack, Wire<M> wire) {
    if (ack.through() > transmitted || ack.also() > transmitted) {
      return false;
    }
    boolean news = unacknowledged.remove(ack.also()) != null;
    while (!isEmpty() && unacknowledged.firstKey() <= ack.through()) {
      unacknowledged.pollFirstEntry();
      news = true;
    }
    if (ack.probe()) {
      resend(0, probed, wire);
      probed = 0;
    }
    resend(hurried, ack.also() - OVERTAKEN_BY, wire);
    if (isEmpty()) {
      // Nothing is left for them to speak of, and states that differ only here would multiply.
      hurried = 0;
      probed = 0;
    }
    return news;
  }

  private void resend(long after, long through, Wire<M> wire) {
    if (through > after && !isEmpty() && through >= unacknowledged.firstKey()) {
      unacknowledged
          .subMap(after, false, through, true)
          .forEach((number, message) -> wire.transmit(number, false, message));
      hurried = Math.max(hurried, through);
    }
  }
}
