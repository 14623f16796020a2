package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.search.sweep.CrashCases;
import dev.orrery.internal.search.sweep.CrashSweeper;
import java.util.List;

/**
 * Makes one run without faults, and then that run again for each of its crash points: before and
 * after each change to a disk and each message sent. At each, the node is crashed, and loses power
 * once for each disk that this can leave. It is restarted, and the properties are checked. Then
 * each of those runs gets a second crash at each point of its recovery.
 */
public final class CrashSweep extends Search<CrashSweep> {
  private List<String> nodes = List.of();
  private int disks = CrashCases.USUAL_OUTCOMES;
  private int recovery = CrashCases.USUAL_RECOVERY;

  private CrashSweep(Subject subject) {
    super(subject);
  }

  /** A sweep of this subject, from a fresh seed, on every core. */
  public static CrashSweep of(Subject subject) {
    return new CrashSweep(subject);
  }

  /**
   * Names the nodes to crash. By default they are those on which the system allows a restart or a
   * power loss; failing that, those that keep files; failing that, all.
   */
  public CrashSweep nodes(List<String> names) {
    this.nodes = List.copyOf(names);
    return this;
  }

  /**
   * Sets how many different disks are tried after one power loss; by default 16. Where more are
   * possible they are sampled. With 0 the power is never cut.
   */
  public CrashSweep disks(int most) {
    this.disks = notNegative("the number of disks", most);
    return this;
  }

  /**
   * Sets how long a recovery lasts: all crash points of the node's start, and so many after them;
   * by default 8.
   */
  public CrashSweep recoveryPoints(int points) {
    this.recovery = notNegative("the number of recovery points", points);
    return this;
  }

  /** Leaves out the second crash. */
  public CrashSweep withoutSecondCrash() {
    this.recovery = -1;
    return this;
  }

  /**
   * Sweeps, and shrinks the first failure. The figure {@code sweep} maps the points and outcomes.
   *
   * @throws BadInputException if a node or a parameter is unknown, or a parameter has a bad value
   */
  @Override
  public Result run() {
    long seed = seed();
    return interruptibly(
        (stop, found) ->
            CrashSweeper.run(
                new CrashSweeper.Settings(
                    subject, seed, nodes, disks, recovery, nanos, workers, shrinks, stop, progress,
                    found)));
  }

  private static int notNegative(String what, int value) {
    if (value < 0) {
      throw new BadInputException(what + " cannot be negative: " + value);
    }
    return value;
  }
}
