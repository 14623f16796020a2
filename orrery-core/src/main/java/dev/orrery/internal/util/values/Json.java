package dev.orrery.internal.util.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value into JSON, the same on every JVM. Sets and maps are sorted, bytes are Base64, and a
 * map whose keys are not plain values is a list of pairs. A member of a sealed interface carries
 * its class's name as {@code "@type"}.
 */
public final class Json {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final int MAX_DEPTH = 100;

  private Json() {}

  public static ObjectNode object() {
    return JSON.objectNode();
  }

  public static JsonNode of(@Nullable Object value) {
    return of(value, new ArrayList<>());
  }

  private static JsonNode of(@Nullable Object value, List<Object> path) {
    if (value == null) {
      return JSON.nullNode();
    } else if (value instanceof JsonNode json) {
      return json.deepCopy();
    } else if (path.size() > MAX_DEPTH || isOn(path, value)) {
      return JSON.textNode("...");
    }
    path.add(value);
    Shape shape = Shape.of(value);
    JsonNode json =
        switch (shape.kind) {
          case ATOM -> atom(value);
          case FIELDS -> fields(value, shape, path);
          case ARRAY, SEQUENCE ->
              value instanceof byte[] bytes
                  ? JSON.textNode(Base64.getEncoder().encodeToString(bytes))
                  : JSON.arrayNode().addAll(items(value, path));
          case SET -> sorted(items(value, path));
          case MAP -> map((Map<?, ?>) value, path);
          case HOLDER -> of(Shape.content(value), path);
          case LAMBDA, WRAPPER, HANDLE, OPAQUE -> JSON.textNode("<" + shape.name() + ">");
        };
    path.remove(path.size() - 1);
    return json;
  }

  @SuppressWarnings("ReferenceEquality") // a cycle is a matter of identity
  private static boolean isOn(List<Object> path, Object value) {
    return path.stream().anyMatch(outer -> outer == value);
  }

  private static JsonNode atom(Object value) {
    if (value instanceof Boolean flag) {
      return JSON.booleanNode(flag);
    } else if (value instanceof BigInteger big) {
      return JSON.numberNode(big);
    } else if (value instanceof BigDecimal big) {
      return JSON.numberNode(big);
    } else if (value instanceof Double || value instanceof Float) {
      return JSON.numberNode(((Number) value).doubleValue());
    } else if (value instanceof Number number) {
      // The narrowest node, as a parser would choose, so that a value equals itself read back.
      long whole = number.longValue();
      return whole == (int) whole ? JSON.numberNode((int) whole) : JSON.numberNode(whole);
    }
    return JSON.textNode(value instanceof Enum<?> constant ? constant.name() : value.toString());
  }

  private static JsonNode fields(Object value, Shape shape, List<Object> path) {
    ObjectNode json = object();
    if (Stream.of(shape.type.getInterfaces()).anyMatch(Class::isSealed)) {
      json.put("@type", shape.name());
    }
    for (Field field : shape.fields) {
      if (!field.isSynthetic()) {
        json.set(field.getName(), of(Shape.read(field, value), path));
      }
    }
    return json;
  }

  private static List<JsonNode> items(Object container, List<Object> path) {
    List<JsonNode> items = new ArrayList<>();
    for (Object item : Shape.elements(container)) {
      items.add(of(item, path));
    }
    return items;
  }

  private static JsonNode sorted(List<JsonNode> items) {
    items.sort(Comparator.comparing(JsonNode::toString));
    return JSON.arrayNode().addAll(items);
  }

  private static JsonNode map(Map<?, ?> map, List<Object> path) {
    List<JsonNode> pairs = new ArrayList<>();
    map.forEach(
        (key, value) -> pairs.add(JSON.arrayNode().add(of(key, path)).add(of(value, path))));
    Map<String, JsonNode> byKey = new TreeMap<>();
    for (JsonNode pair : pairs) {
      if (!pair.get(0).isValueNode() || byKey.put(pair.get(0).asText(), pair.get(1)) != null) {
        return sorted(pairs);
      }
    }
    return object().setAll(byKey);
  }
}
