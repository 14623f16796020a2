package dev.orrery.check.internal.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.values.Json;
import dev.orrery.trace.Step;
import org.jspecify.annotations.Nullable;

/** The description of a step that both exports share. */
final class Steps {
  private Steps() {}

  /** The node at which a step happens, or null if it happens in the network or everywhere. */
  static @Nullable String node(Step step) {
    if (step instanceof Step.Deliver deliver) {
      return deliver.message().to();
    }
    return step instanceof Step.OnNode onNode ? onNode.node() : null;
  }

  /** Such as {@code Deliver} or {@code Crash}. */
  static String kind(Step step) {
    return step.getClass().getSimpleName();
  }

  /** A record's JSON without the name of its class. */
  static ObjectNode fields(JsonNode record) {
    ObjectNode fields = record.isObject() ? record.deepCopy() : Json.object();
    fields.remove("@type");
    return fields;
  }
}
