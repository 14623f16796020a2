package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Bounds;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.search.explore.Explorer;
import java.util.OptionalInt;

/**
 * Exhaustive search: every order of deliveries, losses, duplicates, timers, actions, faults and
 * random choices, within the system's {@link Bounds}. The verdict, the states counted and the
 * counterexample do not depend on the number of workers.
 *
 * <p>First one simulated run is made twice, to find readings of the real clock and state that
 * outlives a run. Nothing else that breaks in that run counts.
 *
 * <p>In a state, an array of bytes counts as a value. A field may be a view of another, such as a
 * key set, a sublist, an unmodifiable list, an iterator, a wrapped buffer or a comparator.
 */
public final class Exploration extends Search<Exploration> {
  private OptionalInt depth = OptionalInt.empty();
  private boolean depthFirst;
  private boolean symmetric;
  private boolean reduced;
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
   * Limits the steps from the start of a breadth-first search; or sets the length of a walk, by
   * default 150.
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
   * If the system turns out to tell those nodes apart, it is searched in full, and the result says
   * why.
   */
  public Exploration withSymmetry() {
    this.symmetric = true;
    return this;
  }

  /**
   * Leaves out orders of steps that no property can tell from one that is searched. The verdict is
   * the same, and a counterexample may not be the shortest. A system with anything that could tell,
   * such as a liveness property or a timer rule, is refused.
   */
  public Exploration withReduction() {
    this.reduced = true;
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
   * @throws BadInputException if a parameter is unknown or has a bad value, the system cannot have
   *     symmetry or reduction, or two options exclude each other
   */
  @Override
  public Result run() {
    refuseIdleOptions();
    long seed = seed();
    return interruptibly(
        (stop, found) ->
            Explorer.run(
                new Explorer.ExploreOptions(
                    subject,
                    workers,
                    depth,
                    nanos,
                    depthFirst,
                    symmetric,
                    reduced,
                    safetyOnly,
                    shrinks,
                    walks,
                    seed,
                    stop,
                    progress,
                    found)));
  }

  private void refuseIdleOptions() {
    if (walks > 0 && depthFirst) {
      throw new BadInputException(
          "walks are random, and not depth first; leave out one of the two");
    } else if (walks > 0 && symmetric) {
      throw new BadInputException(
          "walks keep no states for symmetry to merge; leave out one of the two");
    } else if (reduced && (walks > 0 || symmetric || depth.isPresent())) {
      throw new BadInputException(
          "partial-order reduction learns from a search of all the states, so it cannot be used"
              + " with "
              + (walks > 0 ? "walks" : symmetric ? "symmetry" : "a depth")
              + "; leave out one of the two");
    } else if (depthFirst && depth.isPresent()) {
      // Depth first, a state can be met deep down before it is met within the depth.
      throw new BadInputException(
          "a search with a depth is breadth first; leave out the depth or the order");
    }
  }
}
