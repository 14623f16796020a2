package dev.orrery.check.cut;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import java.util.List;
import java.util.StringJoiner;

/** The first thing found wrong. It ends the check. */
final class Violation extends RuntimeException {
  /** What is checked. */
  enum Rule {
    LOGS,
    CHANNEL_LOG,
    CONSISTENCY,
    DELIVERY,
    WHOLENESS,
    STATE,
    REACHABILITY
  }

  final ObjectNode detail = Json.object().put("kind", "cut").put("version", 1);

  Violation(Rule rule, String reason) {
    super(reason, null, false, false);
    detail.put("rule", Text.word(rule));
  }

  static Violation onChannel(Rule rule, String from, String to, String reason) {
    Violation violation = new Violation(rule, "channel " + from + " -> " + to + ": " + reason);
    violation.detail.put("from", from).put("to", to);
    return violation;
  }

  static Violation onNode(Rule rule, String node, String reason) {
    Violation violation = new Violation(rule, node + ": " + reason);
    violation.detail.put("node", node);
    return violation;
  }

  Violation in(String snapshot) {
    detail.put("snapshot", snapshot);
    return this;
  }

  /** Adds what was expected and what was found: lists of values in canonical JSON. */
  Violation comparing(List<String> expected, List<String> found) {
    expected.forEach(detail.putArray("expected")::add);
    found.forEach(detail.putArray("found")::add);
    return this;
  }

  Violation comparing(String expected, String found) {
    detail.put("expected", expected).put("found", found);
    return this;
  }

  String reason() {
    String head =
        (detail.has("snapshot") ? "snapshot " + detail.path("snapshot").asText() + ", " : "")
            + getMessage();
    JsonNode expected = detail.path("expected");
    JsonNode found = detail.path("found");
    if (expected.isMissingNode()) {
      return head;
    }
    int same = 0;
    while (same < expected.size() && expected.get(same).equals(found.path(same))) {
      same++;
    }
    return head + "\n  expected  " + show(expected, same) + "\n  found     " + show(found, same);
  }

  /** Shows a long list only around the first difference. */
  private static String show(JsonNode value, int difference) {
    if (!value.isArray()) {
      return Text.clip(value.asText(), 400);
    }
    int first = difference <= 3 ? 0 : difference - 1;
    int end = Math.min(value.size(), difference + 4);
    StringJoiner items = new StringJoiner(", ", "[", "]");
    if (first > 0) {
      items.add("... " + first + " alike ...");
    }
    for (int i = first; i < end; i++) {
      items.add(Text.clip(value.path(i).asText(), 200));
    }
    if (end < value.size()) {
      items.add("... " + (value.size() - end) + " more");
    }
    return items.toString();
  }
}
