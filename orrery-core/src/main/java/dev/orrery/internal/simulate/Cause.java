package dev.orrery.internal.simulate;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.world.Failure;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The failures that share a signature: one broken property, or one exception from one place. Causes
 * add up to the same whole in any order.
 *
 * @param runs how many failed in this way
 * @param shortest those that took the fewest steps, which are the ones worth shrinking
 */
record Cause(String signature, long runs, long firstRun, List<Find> shortest) {
  private static final int KEPT = 3;

  Cause {
    requireNonNull(signature);
    shortest = List.copyOf(shortest);
  }

  static Cause of(Find find) {
    // The detail can be large, and running the plan again brings it back.
    Failure f = find.failure();
    Failure bare = new Failure(f.verdict(), f.property(), f.reason(), f.signature(), null);
    Find kept = new Find(find.run(), find.seed(), find.plan(), bare, find.steps());
    return new Cause(f.signature(), 1, find.run(), List.of(kept));
  }

  Cause plus(Cause other) {
    List<Find> both =
        Stream.concat(shortest.stream(), other.shortest.stream())
            .sorted(Comparator.comparingLong(Find::steps).thenComparingLong(Find::run))
            .limit(KEPT)
            .toList();
    return new Cause(signature, runs + other.runs, Math.min(firstRun, other.firstRun), both);
  }

  /** Without the finds that would be dropped on adding this to another. */
  Cause beside(Cause other) {
    List<Find> kept = plus(other).shortest.stream().filter(shortest::contains).toList();
    return new Cause(signature, runs, firstRun, kept);
  }
}
