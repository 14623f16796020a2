package dev.orrery.internal.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.orrery.Verdict;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's points and what came of each, as its result holds them under {@code figures.sweep}.
 * Names here are part of that format, which docs/formats.md describes.
 *
 * @param kind {@code crash} or {@code clock}
 * @param columns what was tried at a point, such as {@code power loss}
 * @param total how many points there are, reached or not
 * @param points those that the sweep reached, by node and then in order
 */
@JsonPropertyOrder({"version", "kind", "columns", "total", "points"})
public record SweepMap(String kind, List<String> columns, long total, List<Point> points) {
  private static final int VERSION = 1;

  public SweepMap {
    points = List.copyOf(points);
  }

  /**
   * One place in the run without faults.
   *
   * @param index its number among the node's points, from 0
   * @param step the step that it lies in
   * @param nanos the simulated time
   * @param cells one for each column
   */
  public record Point(
      String node, long index, long step, long nanos, String label, List<Cell> cells) {
    public Point {
      cells = List.copyOf(cells);
    }
  }

  /**
   * The runs of one column at one point.
   *
   * @param outcome {@code passed}, {@code violated}, {@code inconclusive}, {@code error} or {@code
   *     not run}; with failures, that of the first
   * @param property what the first failure broke, if anything
   */
  public record Cell(long runs, long failed, String outcome, @Nullable String property) {
    /** A cell with no runs. */
    public static final Cell NOT_RUN = new Cell(0, 0, "not run", null);

    /** This cell with one more run. */
    public Cell plus(Verdict verdict, @Nullable String broken) {
      long failures = verdict == Verdict.PASSED ? failed : failed + 1;
      return failed > 0
          ? new Cell(runs + 1, failures, outcome, property)
          : new Cell(runs + 1, failures, Text.word(verdict), broken);
    }

    /** This cell with one more run, which passed if it has no failure. */
    public Cell plus(@Nullable Failure failure) {
      return failure == null
          ? plus(Verdict.PASSED, null)
          : plus(failure.verdict(), failure.isViolation() ? failure.property() : null);
    }
  }

  /** The version of this format. */
  @JsonProperty
  public int version() {
    return VERSION;
  }
}
