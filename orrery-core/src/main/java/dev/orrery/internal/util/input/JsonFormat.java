package dev.orrery.internal.util.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * One of Orrery's own formats of JSON Lines. Its files start with an object that has its name and
 * version, and {@link JsonInput} reads them.
 *
 * @param version the one that is written
 * @param noun what a file of it is called in an error, such as {@code an Orrery trace}
 */
public record JsonFormat(String name, int version, String noun) {
  public static final JsonFormat TRACE = new JsonFormat("orrery-trace", 1, "an Orrery trace");
  public static final JsonFormat HISTORY = new JsonFormat("orrery-history", 1, "an Orrery history");
  public static final JsonFormat EVENTS = new JsonFormat("orrery-events", 1, "an event log");
  public static final JsonFormat CAMPAIGN = new JsonFormat("orrery-campaign", 1, "a campaign");
  public static final JsonFormat SNAPSHOT = new JsonFormat("orrery-snapshot", 1, "a snapshot");
  public static final JsonFormat RESULT = new JsonFormat("orrery-result", 1, "a saved result");

  /** The start of a header, to which a format adds its own fields. */
  public ObjectNode header() {
    return Jackson.MAPPER.createObjectNode().put("format", name).put("version", version);
  }

  /** Whether this is a header of the format, in any version. */
  public boolean isNamedBy(JsonNode record) {
    return record.path("format").asText().equals(name);
  }

  /** Refuses a header of a version that cannot be read. */
  public void requireVersion(TextInput input, JsonNode header) {
    JsonNode found = header.path("version");
    if (found.asDouble() != version) {
      throw input.error(
          "this Orrery reads version %d of %s, not version %.40s"
              .formatted(version, name, found.isMissingNode() ? "(none)" : found));
    }
  }
}
