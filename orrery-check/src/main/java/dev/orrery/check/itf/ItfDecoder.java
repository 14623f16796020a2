package dev.orrery.check.itf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.codec.Codec;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns ITF values into ordinary JSON, in the shape that a lenient {@link Codec} of a type reads.
 */
final class ItfDecoder {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  /** The classes that a value of the type can hold. Their components name the parts of tuples. */
  private final Set<Class<?>> classes = new LinkedHashSet<>();

  ItfDecoder(Class<?> type) {
    collect(type);
  }

  private void collect(Type type) {
    if (type instanceof ParameterizedType generic) {
      collect(generic.getRawType());
      Stream.of(generic.getActualTypeArguments()).forEach(this::collect);
    } else if (type instanceof Class<?> found && classes.add(found)) {
      if (found.isRecord()) {
        Stream.of(found.getRecordComponents()).forEach(part -> collect(part.getGenericType()));
      } else if (found.isSealed()) {
        Stream.of(found.getPermittedSubclasses()).forEach(this::collect);
      }
    }
  }

  JsonNode plain(JsonNode value) {
    BigInteger integer = ItfValues.integer(value);
    if (integer != null) {
      return JSON.numberNode(integer);
    } else if (ItfValues.isVariant(value)) {
      return plainVariant(value.get("tag").asText(), value.get("value"));
    }
    for (String tag : List.of("#tup", "#set", "#map")) {
      if (value.has(tag)) {
        return plain(value.get(tag));
      }
    }
    if (value.isArray()) {
      return JSON.arrayNode().addAll(value.valueStream().map(this::plain).toList());
    } else if (value.isObject()) {
      ObjectNode fields = JSON.objectNode();
      value.properties().forEach(field -> fields.set(field.getKey(), plain(field.getValue())));
      return fields;
    }
    return value;
  }

  private JsonNode plainVariant(String tag, JsonNode payload) {
    if (tag.equals("Some")) {
      return plain(payload);
    } else if (ItfValues.isUnit(payload)) {
      return tag.equals("None") ? JSON.nullNode() : JSON.textNode(tag);
    }
    JsonNode content = plain(payload);
    ObjectNode variant = content.isObject() ? content.deepCopy() : JSON.objectNode();
    if (payload.has("#tup") && content.size() > 1) {
      classes.stream()
          .filter(type -> type.isRecord() && type.getSimpleName().equals(tag))
          .map(Class::getRecordComponents)
          .filter(parts -> parts.length == content.size())
          .forEach(parts -> name(parts, content, variant));
    }
    return variant.put("@type", tag).set("@value", content);
  }

  private static void name(RecordComponent[] parts, JsonNode tuple, ObjectNode variant) {
    for (int i = 0; i < parts.length; i++) {
      variant.set(parts[i].getName(), tuple.get(i));
    }
  }
}
