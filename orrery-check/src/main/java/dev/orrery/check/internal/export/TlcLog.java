package dev.orrery.check.internal.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.values.Json;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Writes a trace as newline-delimited JSON for TLC's {@code ndJsonDeserialize}.
 *
 * <p>Every line has {@code event}, {@code node}, {@code step} and {@code args}. TLA+ has no null,
 * no fractions and, in TLC, no integers beyond 32 bits. So a null field is left out, and any other
 * such value becomes text. TLC cannot compare a number with text, so all numbers in fields of that
 * name then become text.
 */
public final class TlcLog {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private TlcLog() {}

  /** Writes a line for each event that a node emitted. */
  public static void writeEvents(Trace trace, Appendable out) throws IOException {
    List<ObjectNode> lines = new ArrayList<>();
    for (Entry entry : trace.entries()) {
      for (Entry.Emitted event : entry.events()) {
        lines.add(line(event.type(), event.node(), entry, event.value()));
      }
    }
    write(lines, out);
  }

  /** Writes a line for each step. Its {@code state} has each node's changed fields, as text. */
  public static void writeSteps(Trace trace, Appendable out) throws IOException {
    List<ObjectNode> lines = new ArrayList<>();
    for (Entry entry : trace.entries()) {
      String node = Objects.requireNonNullElse(Steps.node(entry.step()), "");
      ObjectNode line = line(Steps.kind(entry.step()), node, entry, Json.of(entry.step()));
      ObjectNode state = line.put("text", entry.text()).putObject("state");
      for (Entry.Change change : entry.changes()) {
        state.withObjectProperty(change.node()).put(change.field(), change.after());
      }
      lines.add(line);
    }
    write(lines, out);
  }

  private static ObjectNode line(String event, String node, Entry entry, JsonNode arguments) {
    ObjectNode line =
        JSON.objectNode().put("event", event).put("node", node).put("step", entry.number());
    return line.set("args", Steps.fields(arguments));
  }

  private static void write(List<ObjectNode> lines, Appendable out) throws IOException {
    Set<String> wide = new HashSet<>();
    lines.forEach(line -> findWideFields(line.get("args"), "", wide));
    for (ObjectNode line : lines) {
      line.set("args", loadable(line.get("args"), "", wide));
      out.append(line.toString()).append('\n');
    }
  }

  /** Collects the names of the fields that somewhere hold a number that TLC lacks. */
  private static void findWideFields(JsonNode value, String name, Set<String> wide) {
    if (value.isArray()) {
      value.forEach(item -> findWideFields(item, name, wide));
    } else if (value.isObject()) {
      value.properties().forEach(field -> findWideFields(field.getValue(), field.getKey(), wide));
    } else if (value.isNumber() && !(value.isIntegralNumber() && value.canConvertToInt())) {
      wide.add(name);
    }
  }

  private static JsonNode loadable(JsonNode value, String name, Set<String> wide) {
    if (value.isArray()) {
      return JSON.arrayNode()
          .addAll(value.valueStream().map(item -> loadable(item, name, wide)).toList());
    } else if (value.isObject()) {
      ObjectNode record = JSON.objectNode();
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        boolean tag = field.getKey().equals("@type") && !value.has("tag");
        if (!field.getValue().isNull()) {
          record.set(
              tag ? "tag" : field.getKey(), loadable(field.getValue(), field.getKey(), wide));
        }
      }
      return record;
    }
    boolean fits = value.isBoolean() || (value.isNumber() && !wide.contains(name));
    return fits ? value : JSON.textNode(value.asText());
  }
}
