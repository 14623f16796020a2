package dev.orrery.check.itf;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.TextInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A behaviour of a Quint or TLA+ spec, in the Informal Trace Format. */
public final class ItfTrace {
  private final Path file;
  private final List<String> variables;
  private final List<JsonNode> states;

  private ItfTrace(Path file, List<String> variables, List<JsonNode> states) {
    this.file = file;
    this.variables = variables;
    this.states = states;
  }

  /**
   * Reads a file.
   *
   * @throws BadInputException naming the file and line, if it is malformed
   */
  public static ItfTrace read(Path file) {
    return TextInput.read(file, input -> read(file, input));
  }

  private static ItfTrace read(Path file, TextInput input) {
    JsonInput json = new JsonInput(input);
    if (json.nextToken() != JsonToken.START_OBJECT) {
      throw input.error("an ITF trace is a JSON object");
    }
    JsonNode names = JsonNodeFactory.instance.missingNode();
    List<JsonNode> states = null;
    List<Long> lines = new ArrayList<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String field = json.fieldName();
      if (json.nextToken() == JsonToken.START_ARRAY && field.equals("states")) {
        states = readStates(input, json, lines);
      } else {
        JsonNode value = json.value();
        names = field.equals("vars") ? value : names;
      }
    }
    if (json.nextToken() != null) {
      throw input.error("there is more after the end of the trace");
    } else if (states == null || !names.isArray()) {
      throw input.error(1, "an ITF trace has the lists 'vars' and 'states'");
    }
    List<String> variables = names.valueStream().map(JsonNode::asText).distinct().toList();
    for (int i = 0; i < states.size(); i++) {
      for (String variable : variables) {
        if (!states.get(i).has(variable)) {
          throw input.error(lines.get(i), "state " + i + " lacks the variable '" + variable + "'");
        }
      }
    }
    return new ItfTrace(file, variables, states);
  }

  private static List<JsonNode> readStates(TextInput input, JsonInput json, List<Long> lines) {
    List<JsonNode> states = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      JsonNode state = json.value();
      String fault = state.isObject() ? ItfValues.faultIn(state) : "it is not an object";
      JsonNode index = state.path("#meta").path("index");
      if (fault == null && index.isInt() && index.intValue() != states.size()) {
        fault = "its index is " + index + ", so states are missing or out of order";
      }
      if (fault != null) {
        throw input.error("state " + states.size() + " is malformed: " + fault);
      }
      states.add(state);
      lines.add(json.line());
    }
    return states;
  }

  /** The spec's variables, without those that Quint adds to describe actions. */
  public List<String> variables() {
    return variables.stream().filter(name -> !name.startsWith("mbt::")).toList();
  }

  /** The number of states, the initial one included. */
  public int size() {
    return states.size();
  }

  Path file() {
    return file;
  }

  JsonNode state(int index) {
    return states.get(index);
  }
}
