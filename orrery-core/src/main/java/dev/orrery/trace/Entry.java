package dev.orrery.trace;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of a trace: a step, and what came of it. Replay needs only the time, the step and the
 * draws. The rest is for people and checks.
 *
 * @param number from 1; a {@link Step.Boot} is 0
 * @param nanos the true simulated time
 * @param draws the outcomes of the random choices made in it
 * @param text the message that it concerns, as text; otherwise empty
 * @param notes what else there is to say: a script's remarks, log lines, a crash inside the handler
 * @param down the nodes that crashed or exited in it
 * @param discarded the messages that were in flight on a connection that it closed
 * @param threads the threads of hosts that ran or changed state in it
 */
public record Entry(
    long number,
    long nanos,
    Step step,
    List<Long> draws,
    String text,
    List<Sent> sent,
    List<Change> changes,
    List<Emitted> events,
    List<OperationMark> operations,
    List<String> notes,
    List<String> down,
    List<MessageId> discarded,
    List<ThreadState> threads) {

  /**
   * A message put in flight, with a hash of its content.
   *
   * @param packet its addresses and bytes, if it goes between hosts
   */
  public record Sent(
      MessageId message,
      String text,
      String hash,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Packet packet) {
    /** A message that is no packet. */
    public Sent(MessageId message, String text, String hash) {
      this(message, text, hash, null);
    }
  }

  /**
   * A packet between hosts.
   *
   * @param source an IPv4 address, with dots
   * @param offset how much of its stream comes before it
   * @param length how many bytes it carries
   * @param bytes those in Base64; empty if the trace had no more room for them
   * @param significance the highest of the messages in it, according to their decoder
   */
  public record Packet(
      Kind kind,
      String source,
      int sourcePort,
      String destination,
      int destinationPort,
      long offset,
      int length,
      String bytes,
      Decoder.Significance significance) {
    /** A packet that no decoder has read. */
    public Packet(
        Kind kind,
        String source,
        int sourcePort,
        String destination,
        int destinationPort,
        long offset,
        int length,
        String bytes) {
      this(
          kind,
          source,
          sourcePort,
          destination,
          destinationPort,
          offset,
          length,
          bytes,
          Decoder.Significance.ORDINARY);
    }

    /** The packets of TCP, a datagram of UDP, and the answer to one that nobody takes. */
    public enum Kind {
      SYN,
      SYN_ACK,
      DATA,
      FIN,
      RST,
      PROBE,
      ACK,
      DATAGRAM,
      UNREACHABLE
    }
  }

  /** A field of a node's state that changed. An empty value means that it was not there. */
  public record Change(String node, String field, String before, String after) {}

  /**
   * A host's thread after a step.
   *
   * @param id tells it from the other threads of the host's present life
   * @param state in words; {@code ended} for the last time that it is listed
   * @param place the last frame of its stack that is not the JDK's; empty if it has ended
   */
  public record ThreadState(String node, int id, String name, String state, String place) {}

  /** An event that a node emitted. */
  public record Emitted(String node, String type, JsonNode value) {}

  /**
   * The start or the end of a client operation.
   *
   * @param process who invoked it: the node, or one of its threads, such as {@code client/2}
   * @param mark {@code invoke}, {@code done}, {@code failed} or {@code unknown}
   * @param value the argument at the start, and the result at the end
   */
  public record OperationMark(
      String node,
      String process,
      long number,
      String mark,
      String function,
      JsonNode key,
      JsonNode value) {}
}
