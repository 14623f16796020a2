package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.launch.Guard;
import dev.orrery.internal.sweep.CrashCases;
import dev.orrery.internal.sweep.CrashSweeper;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Makes one run without faults, and then that run again for each of its crash points: before and
 * after each change to a disk and each message sent. At each, the node is crashed, and loses power
 * once for each disk that this can leave. It is restarted, and the properties are checked. Then
 * each of those runs gets a second crash at each point of its recovery.
 *
 * <p>One seed gives one result, whatever the number of workers.
 */
public final class CrashSweep {
  private final Subject subject;
  private long seed = Seeds.fresh();
  private List<String> nodes = List.of();
  private int disks = CrashCases.USUAL_OUTCOMES;
  private int recovery = CrashCases.USUAL_RECOVERY;
  private long nanos = Long.MAX_VALUE;
  private int workers = Runtime.getRuntime().availableProcessors();
  private boolean shrinks = true;
  private BooleanSupplier interrupted = () -> false;
  private Consumer<String> progress = line -> {};

  private CrashSweep(Subject subject) {
    this.subject = subject;
  }

  /** A sweep of this subject, from a fresh seed, on every core. */
  public static CrashSweep of(Subject subject) {
    return new CrashSweep(subject);
  }

  /** Sets the seed, which decides the run that is swept. */
  public CrashSweep seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** The seed, to print before the sweep starts. */
  public long seed() {
    return seed;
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

  /** Limits the real time spent. A sweep that is cut short without a failure is inconclusive. */
  public CrashSweep time(Duration time) {
    this.nanos = Limits.positive("time", time.toNanos());
    return this;
  }

  /** Sets the number of threads. */
  public CrashSweep workers(int workers) {
    this.workers = Limits.workers(workers);
    return this;
  }

  /** Reports a failure as it was found. */
  public CrashSweep withoutShrinking() {
    this.shrinks = false;
    return this;
  }

  /** Stops early, keeping what was found, once a condition holds. Any thread may ask it. */
  public CrashSweep stopWhen(BooleanSupplier interrupted) {
    this.interrupted = interrupted;
    return this;
  }

  /** Receives a line on how the sweep is going, from any thread. */
  public CrashSweep onProgress(Consumer<String> progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Sweeps, and shrinks the first failure. The figure {@code sweep} maps the points and outcomes.
   *
   * @throws BadInputException if a node or a parameter is unknown, or a parameter has a bad value
   */
  public Result run() {
    BooleanSupplier stop = Limits.orInterrupt(interrupted);
    CrashSweeper.Settings settings =
        new CrashSweeper.Settings(
            subject, seed, nodes, disks, recovery, nanos, workers, shrinks, stop, progress);
    return Guard.catching(subject, () -> CrashSweeper.run(settings));
  }

  private static int notNegative(String what, int value) {
    if (value < 0) {
      throw new BadInputException(what + " cannot be negative: " + value);
    }
    return value;
  }
}
