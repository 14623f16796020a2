package dev.orrery.internal.runs.clock;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The largest shift of one kind that a node's clock can take.
 *
 * @param tolerated the largest tried, short of the breach, that broke nothing; its size may be zero
 * @param clockFailure the smallest that broke something, if any did
 */
public record Margin(String node, ClockShift tolerated, @Nullable ClockFailure clockFailure) {
  /** Runs the same place again with another shift. */
  public interface Trial {
    Optional<ClockFailure> again(int place, ClockShift shift);
  }

  /**
   * When a bisection stops.
   *
   * @param unit every size tried is a multiple of this
   * @param share a gap that is no more than this share of the size is small enough
   */
  public record Precision(long unit, double share) {}

  /**
   * Goes up a ladder of shifts to the first that breaks anywhere, and bisects below it.
   *
   * @param clockFailuresAt tries one shift at every place
   */
  public static Margin climb(
      String node,
      List<ClockShift> ladder,
      Function<ClockShift, List<ClockFailure>> clockFailuresAt,
      Precision precision,
      Trial trial) {
    ClockShift holds = ladder.get(0).kind().of(0);
    for (ClockShift rung : ladder) {
      List<ClockFailure> clockFailures = clockFailuresAt.apply(rung);
      if (!clockFailures.isEmpty()) {
        return bisect(holds, clockFailures, precision, trial);
      }
      holds = rung;
    }
    return new Margin(node, holds, null);
  }

  /**
   * Bisects for the smallest shift that breaks at any of some places. It assumes that where a shift
   * holds, so do smaller ones.
   *
   * @param holds a shift that broke nothing at any place
   * @param clockFailures of one node by one larger shift, in the order of preference among equals
   */
  public static Margin bisect(
      ClockShift holds, List<ClockFailure> clockFailures, Precision precision, Trial trial) {
    Margin best = bisect(holds, clockFailures.get(0), precision, trial);
    for (ClockFailure other : clockFailures.subList(1, clockFailures.size())) {
      // One run shows whether a place can beat the best, and most cannot.
      if (best.tolerated.size() > holds.size()) {
        best =
            trial
                .again(other.place(), best.tolerated)
                .map(smaller -> bisect(holds, smaller, precision, trial))
                .orElse(best);
      }
    }
    return best;
  }

  private static Margin bisect(
      ClockShift holds, ClockFailure breaks, Precision precision, Trial trial) {
    long low = holds.size();
    ClockFailure high = breaks;
    for (long size = between(low, high.shift().size(), precision);
        size > low;
        size = between(low, high.shift().size(), precision)) {
      Optional<ClockFailure> smaller = trial.again(high.place(), holds.kind().of(size));
      low = smaller.isPresent() ? low : size;
      high = smaller.orElse(high);
    }
    return new Margin(high.node(), holds.kind().of(low), high);
  }

  /** The next size to try, or {@code low} if there is none. Far ends are halved in magnitude. */
  private static long between(long low, long high, Precision precision) {
    long unit = precision.unit();
    long first = low / unit + 1;
    long last = (high - 1) / unit;
    if (first > last || high - low <= precision.share() * (double) high) {
      return low;
    }
    return unit * (last > 4 * first ? (long) Math.sqrt((double) first * last) : (first + last) / 2);
  }
}
