package dev.orrery.check.trace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.check.internal.Texts;
import dev.orrery.codec.Codec;
import dev.orrery.codec.DecodingException;
import dev.orrery.internal.util.input.BadLineException;
import dev.orrery.internal.util.values.Json;
import java.util.Map;

/**
 * An event as the search sees it.
 *
 * @param place where to find it, such as {@code step 12} or {@code n1.jsonl:40}
 * @param step its step in a trace, or zero
 * @param value a record, or its JSON
 * @param onLine whether the place is a line of a file
 * @param after for each other node that it depends on, how many of that node's events come first
 */
record LoggedEvent(
    String node,
    String type,
    Object value,
    String place,
    boolean onLine,
    long step,
    Map<String, Integer> after) {
  /** The value as a record of a class with the same simple name. */
  <E extends Record> E as(Class<E> wanted) {
    if (wanted.isInstance(value)) {
      return wanted.cast(value);
    }
    try {
      return Codec.lenient(wanted).decode(json());
    } catch (DecodingException | IllegalArgumentException e) {
      String cause = String.valueOf(e.getMessage());
      throw onLine
          ? new BadLineException(place, cause)
          : new BadInputException(place + ": " + cause, e);
    }
  }

  JsonNode json() {
    return value instanceof JsonNode json ? json : Json.of(value);
  }

  /** As in {@code Voted {"term":2}}, the same whether it came from a run or from a file. */
  String text() {
    JsonNode fields = json().deepCopy();
    if (fields instanceof ObjectNode object) {
      object.remove("@type");
    }
    return fields.isEmpty() ? type : type + " " + Texts.shortened(fields.toString());
  }

  LoggedEvent after(Map<String, Integer> causes) {
    return new LoggedEvent(node, type, value, place, onLine, step, causes);
  }
}
