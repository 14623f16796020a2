package dev.orrery.internal.runs.clock;

import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The builder of a clock sweep's result, simulated or real.
 *
 * @param subject what was swept
 * @param totals a few figures for the headline
 * @param covered what was tried
 * @param doubt why a sweep without a violation is no pass; empty if it is one
 */
public record ClockSweepFormatter(
    String subject, String totals, Margins margins, List<Section.Fact> covered, String doubt) {
  /**
   * The result.
   *
   * @param trace of the smallest violation, if there is one
   * @param showsSteps whether the text lists the steps of that trace
   */
  public Outcome result(@Nullable Trace trace, boolean showsSteps, List<Figures> figures) {
    List<ClockFailure> violations = margins.violations();
    Section[] rest = {new Section.Remark(margins.table()), new Section.Facts(covered)};
    if (violations.isEmpty()) {
      return Results.withoutFailure(subject, totals, doubt)
          .showing(rest)
          .with(figures)
          .with(margins.figures());
    }
    ClockFailure smallest = violations.get(0);

    String others =
        violations.stream()
            .skip(1)
            .limit(3)
            .map(clockFailure -> "also, " + explain(clockFailure))
            .collect(Collectors.joining("\n\n"));
    Outcome found =
        Results.headed(smallest.failure(), subject, totals, explain(smallest))
            .showing(new Section.Remark(explain(smallest)));
    return (showsSteps ? found.showing(new Section.Counterexample()) : found)
        .showing(new Section.Remark(others))
        .showing(rest)
        .showing(new Section.Remark(doubt))
        .withTrace(trace)
        .with(figures)
        .with(margins.figures());
  }

  private static String explain(ClockFailure clockFailure) {
    String reason = clockFailure.failure().reason();
    return clockFailure.cause()
        + "\nand that breaks "
        + clockFailure.effect()
        + (reason.isEmpty() ? "" : "\n" + reason.indent(2).stripTrailing());
  }
}
