package dev.orrery.run;

import dev.orrery.Bounds;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.explore.Explorer;
import dev.orrery.internal.launch.Guard;
import java.util.OptionalInt;

/**
 * Exhaustive search: every order of deliveries, losses, duplicates, timers, actions, faults and
 * random choices, within the system's {@link Bounds}. The verdict, the states counted and the
 * counterexample do not depend on the number of workers.
 */
public final class Exploration extends Search<Exploration> {
  private OptionalInt depth = OptionalInt.empty();
  private boolean depthFirst;
  private boolean symmetric;
  private boolean safetyOnly;
  private long walks;

  private Exploration(Subject subject) {
    super(subject);
  }

  /**
   * A breadth-first search of this subject on every core, whose counterexample is a shortest one.
   */
  public static Exploration of(Subject subject) {
    return new Exploration(subject);
  }

  /**
   * Limits the steps from the start, which makes the search breadth first; or sets the length of a
   * walk, by default 150.
   */
  public Exploration depth(int steps) {
    this.depth = OptionalInt.of((int) positive("depth", steps));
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
    this.walks = positive("walks", walks);
    return this;
  }

  /**
   * Searches.
   *
   * @throws BadInputException if a parameter is unknown or has a bad value, or the system cannot
   *     have symmetry
   */
  @Override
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
            shrinks,
            walks,
            seed(),
            mustStop(),
            progress);
    return Guard.catching(subject, () -> Explorer.run(settings));
  }
}
