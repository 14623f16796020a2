package dev.orrery.check.itf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.check.internal.Texts;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks and prints values as ITF encodes them. */
final class ItfValues {
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,1000}");

  private ItfValues() {}

  /** What is wrong with a value's encoding, or null. */
  static @Nullable String faultIn(JsonNode value) {
    if (value.has("#bigint") && !INTEGER.matcher(value.get("#bigint").asText()).matches()) {
      return "#bigint holds " + Texts.shortened(value.get("#bigint").toString());
    }
    for (String tag : List.of("#tup", "#set", "#map")) {
      if (value.has(tag) && !value.get(tag).isArray()) {
        return tag + " does not hold a list";
      }
    }
    if (value.path("#map").valueStream().anyMatch(pair -> !pair.isArray() || pair.size() != 2)) {
      return "#map holds something other than pairs";
    }
    return value
        .valueStream()
        .map(ItfValues::faultIn)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The value of an integer, or null for anything else. */
  static @Nullable BigInteger integer(JsonNode value) {
    if (value.has("#bigint")) {
      return new BigInteger(value.get("#bigint").asText());
    }
    return value.isIntegralNumber() ? value.bigIntegerValue() : null;
  }

  static boolean isVariant(JsonNode value) {
    return value.size() == 2 && value.path("tag").isTextual() && value.has("value");
  }

  /** Whether a variant's payload stands for none. */
  static boolean isUnit(JsonNode payload) {
    return payload.has("#tup")
        ? payload.get("#tup").isEmpty()
        : payload.isObject() && payload.isEmpty();
  }

  /** The value much as Quint writes it. */
  static String text(JsonNode value) {
    BigInteger integer = integer(value);
    if (integer != null) {
      return integer.toString();
    } else if (isVariant(value)) {
      JsonNode payload = value.get("value");
      return value.get("tag").asText() + (isUnit(payload) ? "" : "(" + text(payload) + ")");
    } else if (value.has("#tup")) {
      return join(value.get("#tup").valueStream().map(ItfValues::text), "(", ")");
    } else if (value.has("#set")) {
      return join(value.get("#set").valueStream().map(ItfValues::text), "Set(", ")");
    } else if (value.has("#map")) {
      return join(
          value
              .get("#map")
              .valueStream()
              .map(pair -> text(pair.get(0)) + " -> " + text(pair.get(1))),
          "Map(",
          ")");
    } else if (value.isObject()) {
      return join(
          value.propertyStream().map(field -> field.getKey() + ": " + text(field.getValue())),
          "{",
          "}");
    }
    return value.isArray()
        ? join(value.valueStream().map(ItfValues::text), "[", "]")
        : value.toString();
  }

  private static String join(Stream<String> parts, String open, String close) {
    return parts.collect(Collectors.joining(", ", open, close));
  }
}
