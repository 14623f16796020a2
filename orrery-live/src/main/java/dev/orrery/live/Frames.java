package dev.orrery.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.codec.Codec;
import dev.orrery.codec.DecodingException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The wire format, and the counts of what is dropped. A frame is the bytes {@code OR}, a version
 * byte, the sender's and the receiver's names (each a length byte and UTF-8), and the message as
 * JSON. A frame without a message greets a peer on a new connection.
 */
final class Frames<M> {
  private static final int MAGIC = ('O' << 8) | 'R';
  private static final int VERSION = 1;
  private static final int LONGEST_NAME = 255;

  /** A frame that was understood. */
  record Frame<M>(NodeId from, @Nullable M message) {}

  final int maxBytes;

  // Written by the node's thread alone.
  final AtomicLong sent = new AtomicLong();
  final AtomicLong received = new AtomicLong();
  final AtomicLong unsent = new AtomicLong();
  final AtomicLong malformed = new AtomicLong();
  final AtomicLong oversized = new AtomicLong();
  final AtomicLong unknown = new AtomicLong();

  private final NodeId self;
  private final Codec<M> codec;
  private final Map<String, NodeId> senders = new HashMap<>();
  private final Map<NodeId, byte[]> headers = new HashMap<>();

  Frames(NodeId self, Codec<M> codec, int maxBytes) {
    this.self = self;
    this.codec = codec;
    this.maxBytes = maxBytes;
    admit(self);
  }

  void admit(NodeId peer) {
    byte[] from = name(self);
    byte[] to = name(peer);
    ByteBuffer header = ByteBuffer.allocate(5 + from.length + to.length);
    header
        .putShort((short) MAGIC)
        .put((byte) VERSION)
        .put((byte) from.length)
        .put(from)
        .put((byte) to.length)
        .put(to);
    headers.put(peer, header.array());
    senders.put(peer.name(), peer);
  }

  ByteBuf greeting(ByteBufAllocator allocator, NodeId to) {
    byte[] header = headers.get(to);
    if (header == null) {
      throw new IllegalArgumentException(
          BadInputException.unknown("node", to.name(), senders.keySet()).getMessage());
    }
    return allocator.ioBuffer().writeBytes(header);
  }

  /** Throws for a message that no retry could ever get through. */
  ByteBuf encode(ByteBufAllocator allocator, NodeId to, M message) {
    ByteBuf frame = greeting(allocator, to);
    try {
      codec.encode(message, new ByteBufOutputStream(frame));
      if (frame.readableBytes() > maxBytes) {
        throw new IllegalArgumentException(
            "a message to "
                + to
                + " takes "
                + frame.readableBytes()
                + " bytes, and a frame holds "
                + maxBytes);
      }
      return frame;
    } catch (RuntimeException e) {
      frame.release();
      throw e;
    }
  }

  /** What a frame says, or null if it is dropped and counted. */
  @Nullable Frame<M> decode(ByteBuf frame) {
    if (frame.readableBytes() > maxBytes) {
      return drop(oversized);
    } else if (frame.readableBytes() < 3 || frame.readUnsignedShort() != MAGIC) {
      return drop(malformed);
    } else if (frame.readByte() != VERSION) {
      return drop(unknown);
    }
    String from = readName(frame);
    String to = from == null ? null : readName(frame);
    if (to == null) {
      return drop(malformed);
    }
    NodeId sender = senders.get(from);
    if (sender == null || !to.equals(self.name())) {
      return drop(unknown);
    }
    try {
      return new Frame<>(
          sender, frame.isReadable() ? codec.decode(ByteBufUtil.getBytes(frame)) : null);
    } catch (DecodingException e) {
      return drop(e.isUnknownType() ? unknown : malformed);
    }
  }

  Traffic traffic() {
    return new Traffic(
        sent.get(), received.get(), unsent.get(), malformed.get(), oversized.get(), unknown.get());
  }

  private @Nullable Frame<M> drop(AtomicLong count) {
    count.incrementAndGet();
    return null;
  }

  private static @Nullable String readName(ByteBuf frame) {
    int length = frame.isReadable() ? frame.readUnsignedByte() : -1;
    return length < 0 || length > frame.readableBytes()
        ? null
        : frame.readCharSequence(length, UTF_8).toString();
  }

  private static byte[] name(NodeId node) {
    byte[] name = node.name().getBytes(UTF_8);
    if (name.length > LONGEST_NAME) {
      throw new IllegalArgumentException(
          "a live node's name takes at most " + LONGEST_NAME + " bytes: " + node);
    }
    return name;
  }
}
