package dev.orrery.internal.search.sweep.clock;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.spi.Failure;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a clock sweep, simulated or real, has to tell.
 *
 * @param subject what was swept
 * @param totals a few figures for the headline
 * @param covered what was tried
 * @param doubt why a sweep without a violation is no pass; empty if it is one
 */
public record ClockSweepFormatter(
    String subject, String totals, Margins margins, String covered, String doubt) {
  /**
   * The result.
   *
   * @param trace of the smallest violation, if there is one
   * @param evidence more to show of that violation
   */
  public Result result(@Nullable Trace trace, String evidence, ObjectNode figures) {
    margins.addTo(figures);
    List<ClockFailure> violations = margins.violations();
    String rest = Results.paragraphs(margins.table(), Results.indent(covered));
    if (violations.isEmpty()) {
      Verdict verdict = doubt.isEmpty() ? Verdict.PASSED : Verdict.INCONCLUSIVE;
      String headline = Results.headline(verdict, subject, totals);
      String text = Results.paragraphs(headline, Results.indent(doubt), rest);
      return new Result(verdict, null, doubt, text, null, figures);
    }
    ClockFailure smallest = violations.get(0);
    Failure failure = smallest.failure();
    String others =
        violations.stream()
            .skip(1)
            .limit(3)
            .map(clockFailure -> "also, " + explain(clockFailure))
            .collect(Collectors.joining("\n\n"));
    String text =
        Results.paragraphs(
            Results.headline(
                failure.verdict(), failure.isViolation() ? failure.property() : subject, totals),
            Results.indent(explain(smallest)),
            evidence,
            Results.indent(others),
            rest,
            Results.indent(doubt));
    String property = failure.isViolation() ? failure.property() : null;
    return new Result(failure.verdict(), property, explain(smallest), text, trace, figures);
  }

  private static String explain(ClockFailure clockFailure) {
    String reason = clockFailure.failure().reason();
    return clockFailure.cause()
        + "\nand that breaks "
        + clockFailure.effect()
        + (reason.isEmpty() ? "" : "\n" + reason.indent(2).stripTrailing());
  }
}
