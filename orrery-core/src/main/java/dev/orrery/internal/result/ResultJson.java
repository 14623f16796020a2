package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import java.util.List;

/** The one writer of a result's JSON. The fields of all its {@link Figures} lie side by side. */
final class ResultJson {

  private ResultJson() {}

  static ObjectNode of(Outcome.Body body) {
    ObjectNode json = Json.object().put("verdict", Text.word(body.verdict()));
    if (body.property() != null) {
      json.put("property", body.property());
    }
    if (!body.reason().isEmpty()) {
      json.put("reason", body.reason());
    }
    return json.setAll(of(body.figures()));
  }

  static ObjectNode of(List<Figures> figures) {
    ObjectNode json = Json.object();
    figures.forEach(group -> json.setAll(fields(group)));
    return json;
  }

  private static ObjectNode fields(Figures group) {
    if (group instanceof CheckFigures.Detail found) {
      // It quotes the user's numbers, whose trailing zeros a mapper would drop.
      return Json.object().set("detail", found.detail().deepCopy());
    }
    ObjectNode fields = Jackson.MAPPER.valueToTree(group);
    fields.properties().removeIf(field -> field.getValue().isNull());
    return fields;
  }
}
