package dev.orrery.internal.search.sweep;

import dev.orrery.internal.disk.Image;
import dev.orrery.internal.disk.PowerLosses;
import dev.orrery.internal.fault.CrashPointTracker;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.util.values.Mix;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * The runs that strike one point: a crash, and a power loss for each disk that it can leave.
 *
 * @param downNanos how long the node stays down
 * @param outcomes the most power losses at one point; 0 for none
 */
public record CrashCases(Baseline baseline, String node, long downNanos, int outcomes) {
  /** How many disks are tried after a power loss, unless the user says otherwise. */
  public static final int USUAL_OUTCOMES = 16;

  /** How many crash points after those of a restart's own step count as its recovery. */
  public static final int USUAL_RECOVERY = 8;

  /** Receives the runs of a point. */
  public interface Visitor {
    /**
     * Receives one run.
     *
     * @param outcome which disk a power loss left, from 1; 0 for the crash
     * @param of how many disks are tried, which is not yet known for the crash
     */
    void visit(PlannedRun.Outcome run, int outcome, int of);
  }

  /**
   * Makes the runs that follow some earlier point faults with one at a point.
   *
   * @return whether the power losses were only a sample
   */
  public boolean strike(List<PointFault> earlier, long point, Visitor visitor) {
    PointFault crash = PointFault.crash(node, point, downNanos);
    PlannedRun.Outcome crashed = baseline.run(plus(earlier, crash));
    visitor.visit(crashed, 0, 0);
    Image disk = crashed.crashPoints().diskAtCrash();
    if (disk == null || outcomes == 0) {
      return false;
    }
    PowerLosses losses = PowerLosses.of(disk, outcomes, Mix.of(baseline.plan().seed(), point));
    int count = losses.outcomes().size();
    for (int i = 0; i < count; i++) {
      PointFault loss = crash.asPowerLoss(losses.outcomes().get(i));
      visitor.visit(baseline.run(plus(earlier, loss)), i + 1, count);
    }
    return losses.sampled();
  }

  /** A run's crashes in words, such as {@code crash after write log, then power loss before...}. */
  public static String describe(PlannedRun.Outcome run) {
    StringJoiner words = new StringJoiner(", then ");
    for (CrashPointTracker.Crash crash : run.crashPoints().struck()) {
      words.add(
          (crash.pointFault().kind() == PointFault.Kind.CRASH ? "crash " : "power loss ")
              + crash.place());
    }
    return words.toString();
  }

  private static List<PointFault> plus(List<PointFault> earlier, PointFault last) {
    List<PointFault> pointFaults = new ArrayList<>(earlier);
    pointFaults.add(last);
    return pointFaults;
  }
}
