package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Verdict;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Json;
import java.util.List;
import java.util.Objects;

/**
 * The number and the failed checks of a failed step, as stored in a failure's detail and so in a
 * trace.
 *
 * @param step its number, or 0 if the failure is not a step's
 * @param missed the names of the checks that failed
 */
record StepDetail(int step, List<String> missed) {
  static StepDetail of(Failure failure) {
    JsonNode json = Objects.requireNonNullElse(failure.detail(), Json.object());
    List<String> missed = json.path("missed").valueStream().map(JsonNode::asText).toList();
    return new StepDetail(json.path("step").asInt(), missed);
  }

  static Failure failure(StepResult failed) {
    Verdict verdict = failed.thrown() == null ? Verdict.VIOLATED : Verdict.ERROR;
    JsonNode detail = new StepDetail(failed.number(), failed.missed()).toJson();
    return new Failure(verdict, failed.title(), failed.reason(), failed.title(), detail);
  }

  JsonNode toJson() {
    ObjectNode json = Json.object().put("kind", "suite-step").put("version", 1);
    return json.put("step", step).set("missed", Json.of(missed));
  }
}
