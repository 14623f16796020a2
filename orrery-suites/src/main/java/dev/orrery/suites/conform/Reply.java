package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.orrery.internal.util.values.Json;
import org.jspecify.annotations.Nullable;

/** A server's answer to a call. */
public sealed interface Reply {
  /** It did as asked. */
  record Ok(JsonNode result) implements Reply {
    @Override
    public String toString() {
      return result.toString();
    }
  }

  /** It would not. In JSON-RPC this is an error. */
  record Refused(int code, String message) implements Reply {
    @Override
    public JsonNode result() {
      return JsonNodeFactory.instance.missingNode();
    }

    @Override
    public String toString() {
      return "refusal " + code + " (" + message + ")";
    }
  }

  /** A success whose result is any plain value, collection or record, as JSON. */
  static Reply ok(@Nullable Object result) {
    return new Ok(Json.of(result));
  }

  /** Whether the server did as asked. */
  default boolean isOk() {
    return this instanceof Ok;
  }

  /** The result, or for a refusal a missing node, on which {@code path} is safe. */
  JsonNode result();
}
