package dev.orrery.check.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.values.Json;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/**
 * Writes a trace as newline-delimited JSON for TLC's {@code ndJsonDeserialize}.
 *
 * <p>Every line has {@code event}, {@code node}, {@code step} and {@code args}. TLA+ has no null,
 * no fractions and, in TLC, no integers beyond 32 bits. So a null field is left out, and any other
 * such value becomes text.
 */
public final class TlcLog {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private TlcLog() {}

  /** Writes a line for each event that a node emitted. */
  public static void writeEvents(Trace trace, Appendable out) throws IOException {
    for (Entry entry : trace.entries()) {
      for (Entry.Emitted event : entry.events()) {
        write(line(event.type(), event.node(), entry, event.value()), out);
      }
    }
  }

  /** Writes a line for each step. Its {@code state} has each node's changed fields, as text. */
  public static void writeSteps(Trace trace, Appendable out) throws IOException {
    for (Entry entry : trace.entries()) {
      String node = Objects.requireNonNullElse(Steps.node(entry.step()), "");
      ObjectNode line = line(Steps.kind(entry.step()), node, entry, Json.of(entry.step()));
      ObjectNode state = line.put("text", entry.text()).putObject("state");
      for (Entry.Change change : entry.changes()) {
        state.withObjectProperty(change.node()).put(change.field(), change.after());
      }
      write(line, out);
    }
  }

  private static ObjectNode line(String event, String node, Entry entry, JsonNode arguments) {
    ObjectNode line =
        JSON.objectNode().put("event", event).put("node", node).put("step", entry.number());
    return line.set("args", Steps.fields(arguments));
  }

  private static void write(ObjectNode line, Appendable out) throws IOException {
    out.append(loadable(line).toString()).append('\n');
  }

  private static JsonNode loadable(JsonNode value) {
    if (value.isArray()) {
      return JSON.arrayNode().addAll(value.valueStream().map(TlcLog::loadable).toList());
    } else if (value.isObject()) {
      ObjectNode record = JSON.objectNode();
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        boolean tag = field.getKey().equals("@type") && !value.has("tag");
        if (!field.getValue().isNull()) {
          record.set(tag ? "tag" : field.getKey(), loadable(field.getValue()));
        }
      }
      return record;
    }
    boolean fits = value.isBoolean() || (value.isIntegralNumber() && value.canConvertToInt());
    return fits ? value : JSON.textNode(value.asText());
  }
}
