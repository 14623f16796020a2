package dev.orrery.trace;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One line of a trace: a step, and what came of it. Replay needs only the time, the step and the
 * draws. The rest is for people and checks.
 *
 * @param number from 1; a {@link Step.Boot} is 0
 * @param nanos the true simulated time
 * @param draws the outcomes of the random choices made in it
 * @param text the message that it concerns, as text; otherwise empty
 * @param notes what else there is to say: a script's remarks, log lines, a crash inside the handler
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
    List<String> notes) {

  /** A message put in flight, with a hash of its content. */
  public record Sent(MessageId message, String text, String hash) {}

  /** A field of a node's state that changed. An empty value means that it was not there. */
  public record Change(String node, String field, String before, String after) {}

  /** An event that a node emitted. */
  public record Emitted(String node, String type, JsonNode value) {}

  /**
   * The start or the end of a client operation.
   *
   * @param mark {@code invoke}, {@code done}, {@code failed} or {@code unknown}
   * @param value the argument at the start, and the result at the end
   */
  public record OperationMark(
      String node, long number, String mark, String function, JsonNode key, JsonNode value) {}
}
