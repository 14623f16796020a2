package dev.orrery.live;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.codec.Codec;
import io.netty.buffer.Unpooled;

/** Reaches the wire format without a socket. */
public final class FrameReader {
  private FrameReader() {}

  /** What node b makes of a frame from node a. One that it drops must have been counted. */
  public static <M> String read(byte[] bytes, Codec<M> codec) {
    Frames<M> frames = new Frames<>(new NodeId("b"), codec, 1 << 18);
    frames.admit(new NodeId("a"));
    Frames.Frame<M> frame = frames.decode(Unpooled.wrappedBuffer(bytes));
    if (frame != null) {
      return frame.from() + " sent " + frame.message();
    } else if (frames.malformed.get() + frames.oversized.get() + frames.unknown.get() != 1) {
      throw new AssertionError("a frame was dropped and not counted once: " + frames.traffic());
    }
    throw new BadInputException("dropped: " + frames.traffic());
  }
}
