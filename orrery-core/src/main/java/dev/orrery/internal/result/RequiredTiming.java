package dev.orrery.internal.result;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.values.Json;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.Map;

/**
 * The delays of messages that a counterexample of an exhaustive search needs. Version 1 of the
 * trace format stores it as JSON in a string of the header; no other code knows that.
 *
 * @param possible whether any real timing gives the order of the steps
 * @param text the same in words; empty if the trace has none
 * @param nanos the delay that one of the messages must exceed
 * @param timers those that fire before the message arrives
 */
public record RequiredTiming(
    boolean possible, String text, long nanos, List<MessageId> messages, List<Timer> timers) {
  private static final String KEY = "timing";

  /** A timer of a node. */
  public record Timer(String node, String timer) {}

  /**
   * The timing in a trace's header. Without one, every step is possible and no message is late.
   *
   * @throws BadInputException if it is damaged
   */
  public static RequiredTiming of(Trace.Header header) {
    JsonNode json;
    try {
      json = Jackson.MAPPER.readTree(header.about().getOrDefault(KEY, "{}"));
    } catch (JsonProcessingException e) {
      throw new BadInputException("the 'timing' in the trace's header is not JSON", e);
    }
    return new RequiredTiming(
        json.path("possible").asBoolean(true),
        json.path("text").asText(),
        json.path("nanos").asLong(),
        json.path("messages").valueStream().map(RequiredTiming::message).toList(),
        json.path("timers")
            .valueStream()
            .map(timer -> new Timer(timer.path("node").asText(), timer.path("timer").asText()))
            .toList());
  }

  private static MessageId message(JsonNode id) {
    return new MessageId(
        id.path("from").asText(),
        id.path("to").asText(),
        id.path("number").asLong(),
        id.path("type").asText());
  }

  /** Stores it among the facts of a trace's header. */
  public void addTo(Map<String, String> about) {
    about.put(KEY, Json.of(this).toString());
  }
}
