package dev.orrery.run;

import dev.orrery.Bounds;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.explore.Explorer;
import dev.orrery.internal.launch.Guard;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Exhaustive search: every order of deliveries, losses, duplicates, timers, actions, faults and
 * random choices, within the system's {@link Bounds}. The verdict, the states counted and the
 * counterexample do not depend on the number of workers.
 */
public final class Exploration {
  private final Subject subject;
  private int workers = Runtime.getRuntime().availableProcessors();
  private OptionalInt depth = OptionalInt.empty();
  private long nanos = Long.MAX_VALUE;
  private boolean depthFirst;
  private boolean symmetric;
  private boolean safetyOnly;
  private long walks;
  private long seed = Seeds.fresh();
  private BooleanSupplier interrupted = () -> false;
  private Consumer<String> progress = line -> {};

  private Exploration(Subject subject) {
    this.subject = subject;
  }

  /**
   * A breadth-first search of this subject on every core, whose counterexample is a shortest one.
   */
  public static Exploration of(Subject subject) {
    return new Exploration(subject);
  }

  /** Sets the number of threads. */
  public Exploration workers(int workers) {
    this.workers = Limits.workers(workers);
    return this;
  }

  /**
   * Limits the steps from the start, which makes the search breadth first; or sets the length of a
   * walk, by default 150.
   */
  public Exploration depth(int steps) {
    this.depth = OptionalInt.of((int) Limits.positive("depth", steps));
    return this;
  }

  /** Limits the real time. An exhaustive search that uses it up is inconclusive. */
  public Exploration time(Duration time) {
    this.nanos = Limits.positive("time", time.toNanos());
    return this;
  }

  /**
   * Searches depth first, which takes least memory. A counterexample is shrunk, and may not be the
   * shortest.
   */
  public Exploration depthFirst() {
    this.depthFirst = true;
    return this;
  }

  /**
   * Counts states as one if they differ only by a renaming of {@link Bounds#interchangeable} nodes.
   */
  public Exploration withSymmetry() {
    this.symmetric = true;
    return this;
  }

  /** Leaves out the {@code eventually} and {@code leadsTo} properties. */
  public Exploration safetyOnly() {
    this.safetyOnly = true;
    return this;
  }

  /** Takes this many random walks, for a system with too many states to search them all. */
  public Exploration walks(long walks) {
    this.walks = Limits.positive("walks", walks);
    return this;
  }

  /** Sets the seed of the walks. It is fresh by default. */
  public Exploration seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** The seed of the walks, to print before they start. */
  public long seed() {
    return seed;
  }

  /** Stops early, keeping what was found, once a condition holds. */
  public Exploration stopWhen(BooleanSupplier interrupted) {
    this.interrupted = interrupted;
    return this;
  }

  /** Receives a line on how the search is going, several times a second. */
  public Exploration onProgress(Consumer<String> progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Searches.
   *
   * @throws BadInputException if a parameter is unknown or has a bad value, or the system cannot
   *     have symmetry
   */
  public Result run() {
    Explorer.Settings settings =
        new Explorer.Settings(
            subject,
            workers,
            depth,
            nanos,
            depthFirst,
            symmetric,
            safetyOnly,
            walks,
            seed,
            Limits.orInterrupt(interrupted),
            progress);
    return Guard.catching(subject, () -> Explorer.run(settings));
  }
}
