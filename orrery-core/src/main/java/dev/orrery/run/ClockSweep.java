package dev.orrery.run;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.clocks.ClockSweeper;
import dev.orrery.internal.launch.Guard;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Makes one run without faults, and then that run again with one node's wall clock stepped, back
 * and forward, by small and large amounts, at every place where that can matter. It reports the
 * smallest step that breaks a property, and finds by bisection how much step and drift each node
 * tolerates.
 *
 * <p>The system has to survive the steps and drifts that it {@link dev.orrery.World#allow allows}.
 * If it allows no {@link dev.orrery.Fault#clockStep() step}, it has to survive them all. One seed
 * gives one result, whatever the number of workers.
 */
public final class ClockSweep {
  private final Subject subject;
  private long seed = Seeds.fresh();
  private List<String> nodes = List.of();
  private OptionalLong tolerance = OptionalLong.empty();
  private long nanos = Long.MAX_VALUE;
  private int workers = Runtime.getRuntime().availableProcessors();
  private boolean shrinks = true;
  private BooleanSupplier interrupted = () -> false;
  private Consumer<String> progress = line -> {};

  private ClockSweep(Subject subject) {
    this.subject = subject;
  }

  /** A sweep of this subject, from a fresh seed, on every core. */
  public static ClockSweep of(Subject subject) {
    return new ClockSweep(subject);
  }

  /** Sets the seed, which decides the run that is swept. */
  public ClockSweep seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** The seed, to print before the sweep starts. */
  public long seed() {
    return seed;
  }

  /** Names the nodes whose clocks to change; by default all. */
  public ClockSweep nodes(List<String> names) {
    this.nodes = List.copyOf(names);
    return this;
  }

  /** Sets the largest step that the system has to survive, in place of what it allows. */
  public ClockSweep tolerating(Duration largest) {
    this.tolerance = OptionalLong.of(Limits.positive("the step to tolerate", largest.toNanos()));
    return this;
  }

  /** Limits the real time spent. A sweep that is cut short without a failure is inconclusive. */
  public ClockSweep time(Duration time) {
    this.nanos = Limits.positive("time", time.toNanos());
    return this;
  }

  /** Sets the number of threads. */
  public ClockSweep workers(int workers) {
    this.workers = Limits.workers(workers);
    return this;
  }

  /** Reports a failure as it was found. */
  public ClockSweep withoutShrinking() {
    this.shrinks = false;
    return this;
  }

  /** Stops early, keeping what was found, once a condition holds. Any thread may ask it. */
  public ClockSweep stopWhen(BooleanSupplier interrupted) {
    this.interrupted = interrupted;
    return this;
  }

  /** Receives a line on how the sweep is going, from any thread. */
  public ClockSweep onProgress(Consumer<String> progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Sweeps. The figure {@code margins} holds what each node tolerates, {@code smallest} the
   * smallest violation, and {@code sweep} the map of places and outcomes.
   *
   * @throws BadInputException if a node or a parameter is unknown, or a parameter has a bad value
   */
  public Result run() {
    BooleanSupplier stop = Limits.orInterrupt(interrupted);
    ClockSweeper.Settings settings =
        new ClockSweeper.Settings(
            subject, seed, nodes, tolerance, nanos, workers, shrinks, stop, progress);
    return Guard.catching(subject, () -> ClockSweeper.run(settings, new TreeMap<>()).result());
  }
}
