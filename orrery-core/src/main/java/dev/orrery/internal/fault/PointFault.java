package dev.orrery.internal.fault;

import dev.orrery.trace.Step;
import java.util.List;

/**
 * A fault that a sweep places at one exact point of a run, whatever faults the system allows. Clock
 * steps and the first crash count their points from the start of the plan. Each later crash counts
 * from the restart that follows the one before.
 *
 * @param point how many of the node's crash points, or reads of its wall clock, pass before it
 *     strikes; or for a crash {@link #AT_END}
 * @param amount in nanoseconds: how long the node stays down, or how far its clock steps
 * @param draws what decides which unsynced changes survive a power loss
 */
public record PointFault(Kind kind, String node, long point, long amount, List<Long> draws) {
  /** The point of a first crash that strikes when the fault phase ends, between two steps. */
  public static final long AT_END = Step.Crash.NOW;

  /** What happens. */
  public enum Kind {
    CRASH,
    POWER_LOSS,
    CLOCK_STEP,
    /** A clock step whose point is a time, in nanoseconds from the start of the plan. */
    TIMED_CLOCK_STEP,
    /** A drift that begins at such a time. Its amount is in parts per million. */
    CLOCK_DRIFT
  }

  public static PointFault crash(String node, long point, long downNanos) {
    return new PointFault(Kind.CRASH, node, point, downNanos, List.of());
  }

  public static PointFault clockStep(String node, long read, long nanos) {
    return new PointFault(Kind.CLOCK_STEP, node, read, nanos, List.of());
  }

  /** A power loss at the same point. */
  public PointFault asPowerLoss(List<Long> outcome) {
    return new PointFault(Kind.POWER_LOSS, node, point, amount, outcome);
  }
}
