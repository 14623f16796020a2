package dev.orrery.os.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What one end of a TCP connection has written, until the other end says that it has arrived. */
final class SendQueue {
  private final Deque<Packet.Piece> sent = new ArrayDeque<>(2);
  private final Deque<Packet.Piece> unsent = new ArrayDeque<>(2);

  /** The offset of the next write. */
  private long end;

  /** The offset up to which the peer has room. */
  private long limit;

  long end() {
    return end;
  }

  /** How much waits to be sent. */
  int waiting() {
    return unsent.isEmpty() ? 0 : (int) (end - unsent.element().offset());
  }

  /** Whether the peer has said that all has arrived. */
  boolean isAcknowledged() {
    return sent.isEmpty() && unsent.isEmpty();
  }

  void add(Packet.Piece piece) {
    unsent.add(piece);
    end = piece.end();
  }

  void allowUpTo(long offset) {
    limit = Math.max(limit, offset);
  }

  /** Takes the next packet that the peer has room for, or gives null if there is none. */
  Packet.@Nullable Piece takeSendable() {
    if (unsent.peek() instanceof Packet.Data data && data.end() > limit) {
      int fits = (int) (limit - data.offset());
      if (fits <= 0) {
        return null;
      }
      unsent.remove();
      unsent.push(new Packet.Data(data.from(), data.to(), limit, data.bytes().substring(fits)));
      unsent.push(
          new Packet.Data(data.from(), data.to(), data.offset(), data.bytes().substring(0, fits)));
    }
    Packet.Piece next = unsent.poll();
    if (next != null) {
      sent.add(next);
    }
    return next;
  }

  void acknowledge(long received) {
    while (!sent.isEmpty() && sent.element().end() <= received) {
      sent.remove();
    }
  }

  /** Has all that is not acknowledged sent again. */
  void rewind() {
    while (!sent.isEmpty()) {
      unsent.push(sent.removeLast());
    }
  }

  void discard() {
    sent.clear();
    unsent.clear();
  }
}
