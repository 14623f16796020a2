package dev.orrery.check.cut;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a logged event, and says which one is wrong. */
record Fields(String type, JsonNode json) {
  String text(String name) {
    return typed(name, JsonNode::isTextual, "text").asText();
  }

  @Nullable String textOrNull(String name) {
    return json.hasNonNull(name) ? text(name) : null;
  }

  long number(String name) {
    return typed(
            name, value -> value.isIntegralNumber() && value.canConvertToLong(), "a whole number")
        .asLong();
  }

  JsonNode value(String name) {
    return typed(name, value -> !value.isMissingNode(), "present");
  }

  List<String> names(String name) {
    List<String> names = new ArrayList<>();
    typed(name, JsonNode::isArray, "a list").forEach(item -> names.add(item.asText()));
    return names;
  }

  List<String> messages(String name) {
    List<String> messages = new ArrayList<>();
    typed(name, JsonNode::isArray, "a list").forEach(item -> messages.add(canonical(item)));
    return messages;
  }

  /** An object, each of whose fields is read in the same way. */
  <T> Map<String, T> each(String name, BiFunction<Fields, String, T> reader) {
    Fields inner = object(name);
    Map<String, T> values = new TreeMap<>();
    inner.json.fieldNames().forEachRemaining(key -> values.put(key, reader.apply(inner, key)));
    return values;
  }

  Fields object(String name) {
    return new Fields(type + "." + name, typed(name, JsonNode::isObject, "an object"));
  }

  /** A value as text with its keys sorted, which is compact to keep and quick to compare. */
  String canonical(String name) {
    return canonical(value(name));
  }

  private JsonNode typed(String name, Predicate<JsonNode> test, String what) {
    JsonNode value = json.path(name);
    if (!test.test(value)) {
      throw new BadInputException(type + "." + name + " must be " + what);
    }
    return value;
  }

  private static String canonical(JsonNode value) {
    StringBuilder text = new StringBuilder(48);
    append(value, text);
    return text.toString();
  }

  private static void append(JsonNode value, StringBuilder text) {
    if (value.isObject()) {
      List<Map.Entry<String, JsonNode>> fields = new ArrayList<>(value.properties());
      fields.sort(Map.Entry.comparingByKey());
      text.append('{');
      for (int i = 0; i < fields.size(); i++) {
        quote(fields.get(i).getKey(), text.append(i == 0 ? "" : ","));
        append(fields.get(i).getValue(), text.append(':'));
      }
      text.append('}');
    } else if (value.isArray()) {
      text.append('[');
      for (int i = 0; i < value.size(); i++) {
        append(value.get(i), text.append(i == 0 ? "" : ","));
      }
      text.append(']');
    } else if (value.isTextual()) {
      quote(value.asText(), text);
    } else {
      text.append(value.asText());
    }
  }

  private static void quote(String string, StringBuilder text) {
    JsonStringEncoder.getInstance().quoteAsString(string, text.append('"'));
    text.append('"');
  }
}
