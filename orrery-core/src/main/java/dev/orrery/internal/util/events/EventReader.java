package dev.orrery.internal.util.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.TextInput;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams the events of a log. Its header and its last line are optional, and are kept aside. */
public final class EventReader {

  private static final Set<String> FIELDS =
      Set.of("node", "type", "value", "clock", "sends", "receives", "time", "note");

  private final TextInput input;
  private final JsonInput json;
  private @Nullable ObjectNode header;
  private OptionalLong counted = OptionalLong.empty();

  public EventReader(TextInput input) {
    this.input = input;
    this.json = new JsonInput(input).keepingDecimals();
  }

  /** The next event, which has a node, a type and a value; null at the end of the file. */
  public @Nullable ObjectNode next() {
    for (ObjectNode record = json.nextRecord(); record != null; record = json.nextRecord()) {
      counted = OptionalLong.empty();
      if (!record.has("format")) {
        return checked(record);
      } else if (!JsonFormat.EVENTS.isNamedBy(record)) {
        throw input.error("this is not an event log; a trace is validated by itself");
      }
      JsonFormat.EVENTS.requireVersion(input, record);
      if (record.path("end").isIntegralNumber()) {
        counted = OptionalLong.of(record.path("end").asLong());
      } else if (header == null) {
        header = record;
      }
    }
    return null;
  }

  /** The line on which the latest event begins. */
  public long line() {
    return json.line();
  }

  /** The header, if one has been passed. */
  public @Nullable ObjectNode header() {
    return header;
  }

  /** How many events the file's last line counts, if it is such a line and has been read. */
  public OptionalLong counted() {
    return counted;
  }

  /** Whether the file has ended part-way through a line, as when its writer was killed. */
  boolean isTorn() {
    return input.stoppedInMidLine();
  }

  private ObjectNode checked(ObjectNode event) {
    JsonInput.requireOnly(input, event, FIELDS);
    if (!event.has("value")) {
      event.putObject("value");
    }
    JsonNode node = event.path("node");
    if (!(node.isTextual() || node.isIntegralNumber())
        || !event.path("type").isTextual()
        || !event.path("value").isObject()) {
      throw input.error(
          "an event needs a node and a type, as text, and its value must be an object");
    }
    return event;
  }
}
