package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.result.SuiteFigures;
import dev.orrery.internal.result.Table;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of the steps of one run of a suite, and the calls that it made.
 *
 * @param readWallClock whether any step read the client's wall clock
 */
record SuiteReport(List<StepResult> steps, List<Operation> operations, boolean readWallClock) {
  /** A call to the server, and the number of the step that made it. */
  record Operation(int step, String name, JsonNode parameters) {
    @Override
    public String toString() {
      return parameters.isEmpty() ? name : name + " " + Text.clip(parameters.toString(), 100);
    }
  }

  Optional<StepResult> firstFailure() {
    return with(StepResult.Outcome.FAILED).findFirst();
  }

  long checks() {
    return steps.stream().mapToLong(step -> step.checks().size()).sum();
  }

  Verdict verdict() {
    Optional<StepResult> failure = firstFailure();
    if (failure.isPresent()) {
      return failure.get().thrown() == null ? Verdict.VIOLATED : Verdict.ERROR;
    }
    return checks() == 0
            || operations.isEmpty()
            || with(StepResult.Outcome.COULD_NOT_RUN).findAny().isPresent()
        ? Verdict.INCONCLUSIVE
        : Verdict.PASSED;
  }

  /** Such as {@code 6 of 7 steps passed, 175 checks; failed: 4}. */
  String summary() {
    StringBuilder text =
        new StringBuilder()
            .append(with(StepResult.Outcome.OK).count())
            .append(" of ")
            .append(Text.count(steps.size(), "step"))
            .append(" passed, ")
            .append(Text.count(checks(), "check"));
    for (StepResult.Outcome outcome : EnumSet.complementOf(EnumSet.of(StepResult.Outcome.OK))) {
      List<String> numbers = with(outcome).map(step -> Integer.toString(step.number())).toList();
      if (!numbers.isEmpty()) {
        text.append("; ").append(outcome.words()).append(": ").append(String.join(", ", numbers));
      }
    }
    return text.toString();
  }

  /** The summary, and the first step that stands in the way of a pass. */
  String reason() {
    return summary()
        + firstFailure()
            .or(() -> with(StepResult.Outcome.COULD_NOT_RUN).findFirst())
            .map(step -> "\n" + step.title() + "\n" + step.reason())
            .orElse(
                checks() == 0
                    ? "\nnothing was checked"
                    : operations.isEmpty() ? "\nno step called the server" : "");
  }

  /** The moment just before an operation, in words. */
  String gapBefore(int index) {
    Operation next = operations.get(index);
    if (index == 0) {
      return "in step " + next.step() + ", before " + next;
    }
    Operation last = operations.get(index - 1);
    String steps =
        last.step() == next.step()
            ? "in step " + next.step()
            : "from step " + last.step() + " to " + next.step();
    return steps + ", between " + last + " and " + next;
  }

  /** The whole account, for a run of this suite against a target described in these words. */
  Outcome result(String suite, String against, @Nullable Trace trace) {
    String property = verdict() == Verdict.VIOLATED ? firstFailure().orElseThrow().title() : null;
    return Outcome.headed(verdict(), suite, against)
        .because(property, reason())
        .showing(
            new Section.Remark(table()), new Section.Footer(failedOrUnrun() ? summary() : reason()))
        .withTrace(trace)
        .with(figures())
        .with(new SuiteFigures.SuiteName(suite), new SuiteFigures.Against(against))
        .with(trace == null ? List.of() : Results.figuresOf(trace));
  }

  /** Whether the table says why the run is no pass. */
  private boolean failedOrUnrun() {
    return firstFailure().isPresent()
        || with(StepResult.Outcome.COULD_NOT_RUN).findAny().isPresent();
  }

  private List<Figures> figures() {
    return List.of(
        new SuiteFigures.Summary(summary()),
        new SuiteFigures.Checks(checks()),
        new SuiteFigures.FailedSteps(
            with(StepResult.Outcome.FAILED).map(StepResult::number).toList()),
        new SuiteFigures.Cases(
            steps.stream()
                .map(step -> step.testCase().listed(step.number(), step.checks().size()))
                .toList()));
  }

  private String table() {
    List<List<String>> rows = new ArrayList<>();
    for (StepResult step : steps) {
      String checks = step.checks().isEmpty() ? "" : Text.count(step.checks().size(), "check");
      String outcome = step.missed().isEmpty() ? step.outcome().words() : "FAILED";
      rows.add(List.of(Integer.toString(step.number()), outcome, step.name(), checks));
    }
    List<String> lines = Table.lines(rows);
    StringJoiner text = new StringJoiner("\n");
    for (int i = 0; i < steps.size(); i++) {
      text.add(lines.get(i));
      steps.get(i).reason().lines().forEach(line -> text.add("     " + line));
    }
    return text.toString();
  }

  private Stream<StepResult> with(StepResult.Outcome outcome) {
    return steps.stream().filter(step -> step.outcome() == outcome);
  }
}
