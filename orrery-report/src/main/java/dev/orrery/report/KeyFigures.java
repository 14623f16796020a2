package dev.orrery.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.List;

/** A result's main figures, each in a few words. */
final class KeyFigures {
  private KeyFigures() {}

  static List<String> of(JsonNode figures) {
    List<String> facts = new ArrayList<>();
    if (figures.has("run")) {
      facts.add("run " + Text.count(figures.path("run").asLong()));
    } else {
      for (String noun : List.of("point", "run", "state", "event", "operation", "snapshot")) {
        if (figures.path(noun + "s").isIntegralNumber()) {
          facts.add(Text.count(figures.path(noun + "s").asLong(), noun));
        }
      }
    }
    for (String name : List.of("seed", "model", "spec")) {
      if (figures.has(name)) {
        facts.add(name + " " + figures.path(name).asText());
      }
    }
    long steps = figures.path("steps").asLong();
    long original = figures.path("originalSteps").asLong();
    if (original > steps) {
      facts.add("shrunk from " + Text.count(original, "step") + " to " + Text.count(steps));
    } else if (steps > 0) {
      facts.add(Text.count(steps, "step"));
    }
    if (figures.has("place")) {
      facts.add(figures.path("place").asText());
    }
    return facts;
  }
}
