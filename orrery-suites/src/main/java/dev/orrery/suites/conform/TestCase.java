package dev.orrery.suites.conform;

import dev.orrery.internal.result.SuiteFigures;
import org.jspecify.annotations.Nullable;

/** The outcome of a step, a flaw or a sweep, as the JUnit XML and the JSON list it. */
record TestCase(String name, StepResult.Outcome outcome, String reason, double seconds) {
  /** It among a result's figures. Only a step has a number and checks. */
  SuiteFigures.Case listed(@Nullable Integer step, @Nullable Integer checks) {
    return new SuiteFigures.Case(
        name, outcome.words(), seconds, reason.isEmpty() ? null : reason, step, checks);
  }
}
