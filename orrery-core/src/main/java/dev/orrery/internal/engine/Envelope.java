package dev.orrery.internal.engine;

import dev.orrery.Message;
import dev.orrery.NodeId;
import dev.orrery.internal.spi.Frame;
import dev.orrery.internal.util.values.Hasher;
import dev.orrery.internal.util.values.Shape;
import dev.orrery.internal.util.values.Text;
import dev.orrery.internal.util.wire.PacketText;
import dev.orrery.trace.MessageId;
import org.jspecify.annotations.Nullable;

/** A message in flight, and a member of its channel's list. */
public final class Envelope extends ScheduledEvent implements Message {
  public final Channel channel;
  public final Shape shape;

  /** Of the content when it was sent. */
  public final long hash;

  /** Whether it keeps its place among the ordered messages of its channel. */
  public final boolean ordered;

  public final boolean isCopy;
  public final long sentAt;
  public final long sentInStep;

  /** Orders all the messages of a run by age. */
  public final long serial;

  private final Object payload;
  private final long number;

  @Nullable Envelope earlier;
  @Nullable Envelope later;
  boolean inFlight = true;

  Envelope(
      Simulator simulator,
      Channel channel,
      Object payload,
      boolean ordered,
      @Nullable Envelope original) {
    this.channel = channel;
    this.payload = payload;
    this.shape = simulator.network.shapeOf(payload);
    this.hash = original == null ? Hasher.hash(payload, shape) : original.hash;
    this.ordered = ordered;
    this.isCopy = original != null;
    this.sentAt = simulator.now();
    this.sentInStep = simulator.steps();
    this.serial = ++simulator.network.sent;
    this.number = ++channel.sent;
  }

  @Override
  public NodeId from() {
    return channel.from.id();
  }

  @Override
  public NodeId to() {
    return channel.to.id();
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public Object payload() {
    return payload;
  }

  @Override
  public boolean isPending() {
    return inFlight;
  }

  public MessageId id() {
    return new MessageId(from().name(), to().name(), number, shape.name());
  }

  /** The ordered message that must go before this one, if any. */
  public @Nullable Envelope ahead() {
    Envelope other = ordered ? earlier : null;
    while (other != null && !other.ordered) {
      other = other.earlier;
    }
    return other;
  }

  @Override
  public String toString() {
    return from() + " -> " + to() + " " + text(payload);
  }

  /** The content of a message in words. Those for a packet do not depend on its addresses. */
  static String text(Object payload) {
    return payload instanceof Frame frame
        ? PacketText.words(frame.captured(0, 0))
        : Text.of(payload);
  }
}
