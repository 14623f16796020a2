package dev.orrery.examples.recordstore;

import com.fasterxml.jackson.databind.JsonNode;

/** Ends a request to the fake store with a refusal. */
final class Refusal extends RuntimeException {
  final int code;

  Refusal(int code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  /** A parameter that must be text, and not blank. */
  static String text(JsonNode parameters, String name) {
    JsonNode value = parameters.path(name);
    if (!value.isTextual() || value.asText().isBlank()) {
      throw new Refusal(Contract.INVALID, name + " must be text");
    }
    return value.asText();
  }

  /** A parameter that must be a whole number above zero. */
  static int positive(JsonNode parameters, String name) {
    JsonNode value = parameters.path(name);
    if (!value.isInt() || value.asInt() < 1) {
      throw new Refusal(Contract.INVALID, name + " must be a positive whole number");
    }
    return value.asInt();
  }
}
