package dev.orrery.internal.runs.clock;

import dev.orrery.internal.result.SweepFigures;
import dev.orrery.internal.result.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * The measurements of a clock sweep, and their verdict.
 *
 * @param promised whether the system has to survive a shift of a node's clock
 */
public record Margins(List<Margin> all, BiPredicate<String, ClockShift> promised) {
  private static final int MOST_ROWS = 24;

  /** The breaches that are violations: steps before drifts, and the smallest first. */
  public List<ClockFailure> violations() {
    return all.stream()
        .flatMap(margin -> Stream.ofNullable(margin.clockFailure()))
        .filter(clockFailure -> promised.test(clockFailure.node(), clockFailure.shift()))
        .sorted(
            Comparator.comparing(
                    (ClockFailure clockFailure) -> !clockFailure.shift().kind().isStep())
                .thenComparingLong(clockFailure -> clockFailure.shift().size()))
        .toList();
  }

  /** One row for each node and kind of shift. Of many, only those that break are shown. */
  public String table() {
    List<Margin> shown =
        all.stream()
            .filter(margin -> all.size() <= MOST_ROWS || margin.clockFailure() != null)
            .toList();
    String rest = shown.size() < all.size() ? "\nall other clocks held at every size tried" : "";
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("clock", "change", "holds up to", "breaks at", ""));
    for (Margin margin : shown) {
      ClockFailure clockFailure = margin.clockFailure();
      rows.add(
          List.of(
              margin.node(),
              margin.tolerated().kind().words(),
              margin.tolerated().size() == 0 ? "-" : margin.tolerated().sizeText(),
              clockFailure == null ? "-" : clockFailure.shift().sizeText(),
              clockFailure == null ? "" : clockFailure.effect() + excuse(clockFailure)));
    }
    return (shown.isEmpty() ? "" : String.join("\n", Table.lines(rows))).concat(rest).strip();
  }

  private String excuse(ClockFailure clockFailure) {
    return promised.test(clockFailure.node(), clockFailure.shift())
        ? ""
        : " (more than is promised)";
  }

  /** Every margin, and the smallest violation. */
  public SweepFigures.Tolerances figures() {
    return new SweepFigures.Tolerances(
        all.stream().map(Margins::tolerance).toList(),
        violations().stream().findFirst().map(Margins::breach).orElse(null));
  }

  private static SweepFigures.Tolerance tolerance(Margin margin) {
    ClockShift tolerated = margin.tolerated();
    boolean step = tolerated.kind().isStep();
    ClockFailure failure = margin.clockFailure();
    return new SweepFigures.Tolerance(
        margin.node(),
        tolerated.kind().words(),
        step ? tolerated.size() : null,
        step ? null : tolerated.size(),
        failure == null ? null : breach(failure));
  }

  private static SweepFigures.Breach breach(ClockFailure failure) {
    ClockShift shift = failure.shift();
    boolean step = shift.kind().isStep();
    return new SweepFigures.Breach(
        failure.node(),
        step ? shift.signed() : null,
        step ? null : shift.signed(),
        failure.where(),
        failure.effect(),
        failure.failure().reason());
  }
}
