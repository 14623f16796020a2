package dev.orrery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.trace.Trace;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a driver or a check found.
 *
 * @param property the property that broke or was never reached, if any
 * @param reason why the verdict is what it is; it may be empty for a pass
 * @param text the whole account, as it is printed for a person
 * @param trace the counterexample, or the steps that a scenario or replay took
 * @param figures what was covered, under the names that {@code --json} prints
 */
public record Result(
    Verdict verdict,
    @Nullable String property,
    String reason,
    String text,
    @Nullable Trace trace,
    ObjectNode figures) {

  /** The hash of a violation's trace, or else of all runs; empty if there is none. */
  public String hash() {
    return figures.path("hash").asText();
  }

  /** A whole-number figure such as {@code runs}, {@code states} or {@code steps}. */
  public long figure(String name) {
    JsonNode value = figures.path(name);
    if (!value.isIntegralNumber()) {
      throw new IllegalArgumentException("this result has no figure '" + name + "': " + figures);
    }
    return value.asLong();
  }

  /** The verdict, property, reason and figures as one object. */
  public ObjectNode toJson() {
    ObjectNode json = figures.objectNode();
    json.put("verdict", verdict.name().toLowerCase(Locale.ROOT));
    if (property != null) {
      json.put("property", property);
    }
    if (!reason.isEmpty()) {
      json.put("reason", reason);
    }
    return json.setAll(figures);
  }

  @Override
  public String toString() {
    return text;
  }
}
