package dev.orrery.internal.search.explore.states;

import dev.orrery.Message;
import dev.orrery.NodeId;
import dev.orrery.internal.engine.ConnectionEvent;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.TypeTag;
import java.util.function.ToLongFunction;

/** The state component for a message in flight, identified by its channel and content. */
final class InternedMessage extends StateComponent implements Message {
  /** The {@link #sentAt} of a message whose age does not matter. */
  static final long UNTIMED = -1;

  private static final int CONTENT_BITS = 40;
  private static final long UNORDERED = 1;
  private static final long PERSISTENT = 2;

  @TypeTag(0xBDE4FBF9D3588044L)
  private record MessageKey(NodeId from, NodeId to, Object payload, boolean ordered, long sentAt) {}

  final ChannelInfo channel;
  final boolean ordered;
  final long sentAt;

  /** Whether it stays in flight for ever, as a member of a set. */
  final boolean persistent;

  /** Whether chance can lose or duplicate it. A connection's own signals are exempt. */
  final boolean faultable;

  /** Whether the {@link BoundAudit} has noted it. A race only notes it twice. */
  boolean audited;

  private final Object payload;

  InternedMessage(SearchConfig config, Envelope envelope) {
    this.channel = config.channel(envelope.channel.from.index, envelope.channel.to.index);
    this.ordered = envelope.ordered;
    this.payload = envelope.payload();
    this.sentAt = config.isTimed() && !channel.stalls() ? envelope.sentAt : UNTIMED;
    this.faultable = !(payload instanceof ConnectionEvent);
    this.persistent =
        !ordered && !config.tracksLosses && channel.duplicates() && config.duplicatesFreely(false);
  }

  /** A copy of a message, with another channel and payload. */
  InternedMessage(InternedMessage original, ChannelInfo channel, Object payload) {
    this.channel = channel;
    this.ordered = original.ordered;
    this.payload = payload;
    this.sentAt = original.sentAt;
    this.faultable = original.faultable;
    this.persistent = original.persistent;
  }

  /**
   * The key that sorts a state's messages: by channel, and then by content. Messages of a FIFO
   * channel tie.
   */
  long rank() {
    long content =
        ordered
            ? 0
            : ((fingerprint >>> (Long.SIZE - CONTENT_BITS)) & ~PERSISTENT)
                | UNORDERED
                | (persistent ? PERSISTENT : 0);
    return ((long) channel.index() << CONTENT_BITS) | content;
  }

  static boolean isOrdered(long rank) {
    return (rank & UNORDERED) == 0;
  }

  static boolean persistent(long rank) {
    return (rank & PERSISTENT) != 0;
  }

  static int channelOf(long rank) {
    return (int) (rank >>> CONTENT_BITS);
  }

  @Override
  long fingerprint(ToLongFunction<Object> hashOf) {
    return hashOf.applyAsLong(new MessageKey(from(), to(), payload, ordered, sentAt));
  }

  @Override
  public NodeId from() {
    return channel.sender();
  }

  @Override
  public NodeId to() {
    return channel.receiver();
  }

  @Override
  public long number() {
    throw new RefusedException(
        "messages have no numbers in an exhaustive search, since equal ones are alike");
  }

  @Override
  public Object payload() {
    return payload;
  }
}
