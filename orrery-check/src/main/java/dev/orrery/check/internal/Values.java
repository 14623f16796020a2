package dev.orrery.check.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares and prints values that users logged. */
public final class Values {

  /** Below this, a double holds every whole number exactly. */
  private static final double EXACT = 0x1p53;

  private Values() {}

  /** An array of bytes, compared by content. */
  private record Bytes(String hex) {
    @Override
    public String toString() {
      return "0x" + hex;
    }
  }

  /** A form in which values that mean the same are equal, such as the int 1 and the long 1. */
  public static @Nullable Object normal(@Nullable Object value) {
    return normal(value, false);
  }

  /** The normal form in which 1.0 is also 1, for quantities as opposed to stored values. */
  public static @Nullable Object numeric(@Nullable Object value) {
    return normal(value, true);
  }

  private static @Nullable Object normal(@Nullable Object value, boolean byMagnitude) {
    if (value == null || value instanceof Long || value instanceof String) {
      return value;
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof BigInteger big && big.bitLength() < Long.SIZE) {
      return big.longValue();
    } else if (value instanceof Double real) {
      boolean whole = byMagnitude && real == Math.rint(real) && Math.abs(real) < EXACT;
      return whole ? (Object) real.longValue() : value;
    } else if (value instanceof Optional<?> optional) {
      return normal(optional.orElse(null), byMagnitude);
    } else if (value instanceof byte[] bytes) {
      return new Bytes(HexFormat.of().formatHex(bytes));
    } else if (value instanceof Set<?> set) {
      return normalInto(new LinkedHashSet<@Nullable Object>(), set, byMagnitude);
    } else if (value instanceof Collection<?> list) {
      return normalInto(new ArrayList<@Nullable Object>(list.size()), list, byMagnitude);
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((k, v) -> copy.put(normal(k, byMagnitude), normal(v, byMagnitude)));
      return copy;
    }
    return value;
  }

  private static Object normalInto(
      Collection<@Nullable Object> copy, Collection<?> items, boolean byMagnitude) {
    items.forEach(item -> copy.add(normal(item, byMagnitude)));
    return copy;
  }

  /** JSON as lists, maps, text, numbers, booleans and null. */
  public static @Nullable Object plain(JsonNode json) {
    if (json.isArray()) {
      List<@Nullable Object> items = new ArrayList<>(json.size());
      json.forEach(item -> items.add(plain(item)));
      return items;
    } else if (json.isObject()) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      json.properties().forEach(field -> fields.put(field.getKey(), plain(field.getValue())));
      return fields;
    } else if (json.isNumber()) {
      return normal(json.numberValue());
    }
    return json.isBoolean() ? (Object) json.booleanValue() : json.textValue();
  }

  /** A value for people. The middle of a long one is left out. */
  public static String text(@Nullable Object value) {
    return Texts.shortened(fullText(value));
  }

  /** Sets and maps are sorted, since their own order may differ from one JVM to the next. */
  private static String fullText(@Nullable Object value) {
    if (value instanceof String string) {
      return JsonNodeFactory.instance.textNode(string).toString();
    } else if (value instanceof Set<?> set) {
      return set.stream()
          .map(Values::fullText)
          .sorted()
          .collect(Collectors.joining(", ", "{", "}"));
    } else if (value instanceof Collection<?> list) {
      return list.stream().map(Values::fullText).collect(Collectors.joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> fullText(entry.getKey()) + ": " + fullText(entry.getValue()))
          .sorted()
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }
}
