package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** The outcome of a step, a flaw or a sweep, as the JUnit XML and the JSON list it. */
record TestCase(String name, StepResult.Outcome outcome, String reason, double seconds) {
  /** Adds it to a result's figures, and returns its object there. */
  ObjectNode addTo(ObjectNode figures) {
    ObjectNode added = figures.withArrayProperty("results").addObject();
    added.put("name", name).put("outcome", outcome.words()).put("seconds", seconds);
    return reason.isEmpty() ? added : added.put("reason", reason);
  }
}
