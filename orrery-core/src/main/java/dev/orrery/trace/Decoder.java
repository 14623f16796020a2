package dev.orrery.trace;

import java.nio.ByteBuffer;

/**
 * Puts the messages of one TCP connection between hosts into words, for traces and reports. A
 * decoder is called after the run has ended, so nothing that it does can change a verdict.
 *
 * <pre>{@code
 * world.decoder(() -> (bytes, fromClient) -> (fromClient ? "add " : "total ") + bytes.getInt());
 * }</pre>
 */
@FunctionalInterface
public interface Decoder {
  /**
   * Takes one message from the start of some bytes.
   *
   * <p>If the message is not all there, this must throw {@link java.nio.BufferUnderflowException},
   * as the buffer's own methods do. It is then called again from the same place, with more. Any
   * other exception says that the bytes are not of this protocol. The connection goes to the next
   * decoder if that was its first message, and is shown undecoded from there on if it was not.
   *
   * @param fromClient whether they come from the end that opened the connection
   * @return the message in a few words; empty if it is not worth any
   */
  String read(ByteBuffer bytes, boolean fromClient);

  /** How much a message means to somebody who looks for the cause of a failure. */
  enum Significance {
    /** Heartbeats, handshakes, empty polls and the like, which an explanation passes over. */
    ROUTINE,
    ORDINARY,
    /** An error, or an order to undo something, which an explanation points out. */
    SETBACK
  }

  /** That of the message which {@link #read} has just put into these words. */
  default Significance significance(String words) {
    return Significance.ORDINARY;
  }
}
