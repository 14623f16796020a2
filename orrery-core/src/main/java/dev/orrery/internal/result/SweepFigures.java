package dev.orrery.internal.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The figures of crash sweeps and clock sweeps. */
public sealed interface SweepFigures extends Figures {
  /** How many points were tried, and for a crash sweep how many of them fail. */
  record Points(long points, @Nullable Long failingPoints) implements SweepFigures {}

  /** What came of each point. */
  record Sweep(SweepMap sweep) implements SweepFigures {}

  /** Where the first failure was found, in words. */
  record Place(String place) implements SweepFigures {}

  /** How many times a real server was run. */
  record RealRuns(long runs) implements SweepFigures {}

  /** What each clock tolerates, and the smallest violation if there is one. */
  record Tolerances(List<Tolerance> margins, @Nullable Breach smallest) implements SweepFigures {}

  /** How much of a step, in nanoseconds, or of a drift, in parts per million, one clock takes. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Tolerance(
      String node,
      String change,
      @Nullable Long holdsNanos,
      @Nullable Long holdsPpm,
      @Nullable Breach breaks) {}

  /** A step or a drift that breaks a property. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Breach(
      String node,
      @Nullable Long nanos,
      @Nullable Long ppm,
      String place,
      String property,
      String reason) {}
}
