package dev.orrery.check.itf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.check.internal.Texts;
import dev.orrery.internal.util.values.Text;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a spec's value with a Java object, taking the object apart as the value suggests. */
final class Comparison {
  /** The innermost place at which they differ. */
  record Difference(String path, String spec, String implementation) {}

  private static final String NOTHING = "nothing";

  private final List<Difference> differences = new ArrayList<>();

  private Comparison() {}

  static List<Difference> between(String path, JsonNode expected, @Nullable Object actual) {
    Comparison comparison = new Comparison();
    comparison.compare(path, expected, actual);
    return comparison.differences;
  }

  private void compare(String path, JsonNode expected, @Nullable Object actual) {
    if (!sameShape(path, expected, actual)) {
      differences.add(
          new Difference(path, Texts.shortened(ItfValues.text(expected)), Text.of(actual)));
    }
  }

  /** False if the two differ as a whole. Differences further in are noted on the way. */
  private boolean sameShape(String path, JsonNode expected, @Nullable Object actual) {
    BigInteger integer = ItfValues.integer(expected);
    if (expected.has("#unserializable")) {
      throw new BadInputException(
          path
              + " has no value in the trace ("
              + expected.get("#unserializable").asText()
              + "), so its variable must be ignored");
    } else if (integer != null) {
      return actual instanceof Number && integer.toString().equals(actual.toString());
    } else if (expected.isTextual()) {
      return expected.asText().equals(name(actual));
    } else if (expected.isBoolean()) {
      return actual instanceof Boolean flag && flag == expected.booleanValue();
    } else if (expected.has("#set")) {
      return actual instanceof Collection<?> items && sameSet(expected.get("#set"), items);
    } else if (expected.has("#map")) {
      return actual instanceof Map<?, ?> map && compareMap(path, expected.get("#map"), map);
    } else if (expected.has("#tup")) {
      return compareItems(
          path,
          expected.get("#tup"),
          actual instanceof Record record ? components(record).values() : actual);
    } else if (expected.isArray()) {
      return compareItems(path, expected, actual);
    }
    Map<?, ?> fields =
        actual instanceof Record record
            ? components(record)
            : actual instanceof Map<?, ?> map ? map : null;
    if (ItfValues.isVariant(expected) && (fields == null || !fields.containsKey("tag"))) {
      return compareVariant(path, expected.get("tag").asText(), expected.get("value"), actual);
    }
    return fields != null && compareFields(path, expected, fields);
  }

  /** The text of something that a spec would model as a string. */
  private static @Nullable String name(@Nullable Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    return value instanceof CharSequence || value instanceof NodeId || value instanceof Character
        ? value.toString()
        : null;
  }

  private boolean compareVariant(
      String path, String tag, JsonNode payload, @Nullable Object actual) {
    if (actual instanceof Optional<?> optional) {
      if (tag.equals("Some") && optional.isPresent()) {
        compare(path, payload, optional.get());
        return true;
      }
      return tag.equals("None") && optional.isEmpty();
    } else if (actual instanceof Enum<?> constant) {
      return ItfValues.isUnit(payload)
          && constant.name().replace("_", "").equalsIgnoreCase(tag.replace("_", ""));
    } else if (!(actual instanceof Record record)
        || !record.getClass().getSimpleName().equals(tag)) {
      return false;
    }
    Map<String, @Nullable Object> parts = components((Record) actual);
    boolean wraps = parts.size() == 1 && !payload.has(parts.keySet().iterator().next());
    compare(path + "." + tag, payload, wraps ? parts.values().iterator().next() : actual);
    return true;
  }

  private boolean compareFields(String path, JsonNode expected, Map<?, ?> fields) {
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      String inner = path + "." + field.getKey();
      if (fields.containsKey(field.getKey())) {
        compare(inner, field.getValue(), fields.get(field.getKey()));
      } else {
        differences.add(new Difference(inner, ItfValues.text(field.getValue()), NOTHING));
      }
    }
    return fields.size() <= expected.size();
  }

  private boolean compareItems(String path, JsonNode expected, @Nullable Object actual) {
    if (!(actual instanceof Collection<?> items) || items.size() != expected.size()) {
      return false;
    }
    int index = 0;
    for (Object item : items) {
      compare(path + "[" + index + "]", expected.get(index), item);
      index++;
    }
    return true;
  }

  private static boolean sameSet(JsonNode expected, Collection<?> actual) {
    return pair(expected.valueStream().toList(), actual) != null;
  }

  private boolean compareMap(String path, JsonNode pairs, Map<?, ?> actual) {
    List<@Nullable Object> keys =
        pair(pairs.valueStream().map(pair -> pair.get(0)).toList(), actual.keySet());
    for (int i = 0; keys != null && i < keys.size(); i++) {
      compare(
          path + "[" + ItfValues.text(pairs.get(i).get(0)) + "]",
          pairs.get(i).get(1),
          actual.get(keys.get(i)));
    }
    return keys != null;
  }

  /** The objects in the order of the values that they equal, or null if they do not pair off. */
  private static @Nullable List<@Nullable Object> pair(
      List<JsonNode> expected, Collection<?> actual) {
    Map<String, List<@Nullable Object>> unpaired = new HashMap<>();
    for (Object item : actual) {
      String scalar = item instanceof Number ? item.toString() : name(item);
      unpaired
          .computeIfAbsent(
              scalar == null || item instanceof Enum ? "" : scalar, s -> new ArrayList<>())
          .add(item);
    }
    List<@Nullable Object> paired = new ArrayList<>();
    for (JsonNode value : expected) {
      String scalar =
          value.isTextual() ? value.asText() : Objects.toString(ItfValues.integer(value), "");
      List<@Nullable Object> candidates =
          unpaired.getOrDefault(scalar, unpaired.getOrDefault("", List.of()));
      int match =
          IntStream.range(0, candidates.size())
              .filter(i -> between("", value, candidates.get(i)).isEmpty())
              .findFirst()
              .orElse(-1);
      if (match < 0) {
        return null;
      }
      paired.add(candidates.remove(match));
    }
    return paired.size() == actual.size() ? paired : null;
  }

  private static Map<String, @Nullable Object> components(Record record) {
    Map<String, @Nullable Object> components = new LinkedHashMap<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      try {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        components.put(component.getName(), accessor.invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("cannot read " + component, e);
      }
    }
    return components;
  }
}
