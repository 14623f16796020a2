package dev.orrery.internal.states;

import dev.orrery.Message;
import dev.orrery.NodeId;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Signal;
import java.util.function.ToLongFunction;

/** A message in flight, known by its link and content and not by its number. */
final class Letter extends Item implements Message {
  /** The {@link #sentAt} of a message whose age does not matter. */
  static final long TIMELESS = -1;

  private static final int CONTENT_BITS = 40;
  private static final long UNORDERED = 1;
  private static final long LINGERS = 2;

  private record Identity(NodeId from, NodeId to, Object payload, boolean ordered, long sentAt) {}

  final Lane lane;
  final boolean ordered;
  final long sentAt;

  /** Whether it stays in flight for ever, as a member of a set. */
  final boolean lingers;

  /** Whether chance can lose or duplicate it. A connection's own signals are exempt. */
  final boolean exposed;

  private final Object payload;

  Letter(Scope scope, Envelope message) {
    this.lane = scope.lane(message.channel.from.index, message.channel.to.index);
    this.ordered = message.ordered;
    this.payload = message.payload();
    this.sentAt = scope.isTimed() && !lane.stalls() ? message.sentAt : TIMELESS;
    this.exposed = !(payload instanceof Signal);
    this.lingers =
        !ordered && !scope.watchesMessages && lane.duplicates() && scope.duplicatesFreely(false);
  }

  /** A letter like another, on a link that behaves alike. */
  Letter(Letter original, Lane lane, Object payload) {
    this.lane = lane;
    this.ordered = original.ordered;
    this.payload = payload;
    this.sentAt = original.sentAt;
    this.exposed = original.exposed;
    this.lingers = original.lingers;
  }

  /**
   * Sorts the letters of a state: by link, and then by content. Those that keep their order tie.
   */
  long rank() {
    long content =
        ordered
            ? 0
            : ((print >>> (Long.SIZE - CONTENT_BITS)) & ~LINGERS)
                | UNORDERED
                | (lingers ? LINGERS : 0);
    return ((long) lane.index() << CONTENT_BITS) | content;
  }

  static boolean isOrdered(long rank) {
    return (rank & UNORDERED) == 0;
  }

  static boolean lingers(long rank) {
    return (rank & LINGERS) != 0;
  }

  static int laneOf(long rank) {
    return (int) (rank >>> CONTENT_BITS);
  }

  @Override
  long fingerprint(ToLongFunction<Object> printOf) {
    return printOf.applyAsLong(new Identity(from(), to(), payload, ordered, sentAt));
  }

  @Override
  public NodeId from() {
    return lane.sender();
  }

  @Override
  public NodeId to() {
    return lane.receiver();
  }

  @Override
  public long number() {
    throw new Refusal(
        "messages have no numbers in an exhaustive search, since equal ones are alike");
  }

  @Override
  public Object payload() {
    return payload;
  }
}
