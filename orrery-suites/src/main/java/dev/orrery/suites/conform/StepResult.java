package dev.orrery.suites.conform;

import dev.orrery.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of one step of a suite.
 *
 * @param checks the name of each check made, in order
 * @param missed the names of those that failed
 * @param notes why it did not end ok, a line or paragraph for each cause, and anything else seen
 * @param thrown what the step's own code threw, if it broke before any check failed
 * @param nanos how long it took, by the client's clock
 */
record StepResult(
    int number,
    String name,
    Outcome outcome,
    List<String> checks,
    List<String> missed,
    List<String> notes,
    @Nullable Exception thrown,
    long nanos) {

  enum Outcome {
    OK,
    FAILED,
    NOT_RUN,
    COULD_NOT_RUN;

    static Outcome of(Verdict verdict) {
      return verdict == Verdict.PASSED ? OK : verdict == Verdict.VIOLATED ? FAILED : COULD_NOT_RUN;
    }

    String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  static StepResult unrun(Suite.Step step, Outcome outcome, String why) {
    return new StepResult(
        step.number, step.name, outcome, List.of(), List.of(), List.of(why), null, 0);
  }

  /** The name of the property that this step stands for. */
  String title() {
    return "step " + number + ": " + name;
  }

  String reason() {
    return String.join("\n", notes);
  }

  TestCase testCase() {
    return new TestCase(title(), outcome, reason(), nanos / 1e9);
  }

  StepResult noting(List<String> more) {
    List<String> all = Stream.concat(notes.stream(), more.stream()).toList();
    return new StepResult(number, name, outcome, checks, missed, all, thrown, nanos);
  }
}
