package dev.orrery.internal.search.explore;

import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.search.explore.states.StateSpace;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The counterexamples found so far. A search goes on until it has one that real timers allow, or
 * has tried long enough.
 */
final class CounterexampleCandidates {
  /** How many transitions of impossible failures are looked at before giving up. */
  private static final int MAX_EFFORT = 200_000;

  private static final int COST_OF_SHRINKING = 2000;

  /** A counterexample and its timing, which is null if the search has a clock. */
  record Candidate(
      CounterexamplePath path, int originalLength, @Nullable TimingConstraints constraints) {
    boolean isPossible() {
      return constraints == null || constraints.isPossible();
    }
  }

  private final StateSpace space;
  private final Explorer.ExploreOptions settings;
  private final Consumer<Candidate> announce;
  private @Nullable Candidate best;
  private long impossible;
  private long effort;
  private boolean expected;

  /**
   * @param announce takes a candidate that is possible, before it is shrunk and again afterwards
   */
  CounterexampleCandidates(
      StateSpace space, Explorer.ExploreOptions settings, Consumer<Candidate> announce) {
    this.space = space;
    this.settings = settings;
    this.announce = announce;
  }

  /** Notes that a worker has seen a failure, whose path has yet to be found. */
  synchronized void expect() {
    expected = true;
  }

  /** Whether a failure was seen and never offered. */
  synchronized boolean hasUntracedFailure() {
    return expected && best == null;
  }

  /** Shrinks, times and records a counterexample, and says whether the search can stop. */
  synchronized boolean offer(CounterexamplePath path, StateExpander expander, boolean mayBeLong) {
    if (!canStop()) {
      boolean shrinks = settings.shrinks() && mayBeLong;
      Candidate found = announced(timed(path, path.transitions().size(), expander), expander);
      Candidate candidate = shrinks ? shrunk(found, expander) : found;
      effort += path.transitions().size() + (shrinks ? COST_OF_SHRINKING : 1);
      impossible += candidate.isPossible() ? 0 : 1;
      best = best == null || candidate.isPossible() ? candidate : best;
    }
    return canStop();
  }

  private Candidate shrunk(Candidate found, StateExpander expander) {
    CounterexamplePath shorter =
        new CounterexampleShrinker(
                found.path(),
                expander,
                other -> timed(other, 0, expander).isPossible(),
                settings.interrupted())
            .shrink();
    return shorter.equals(found.path())
        ? found
        : announced(timed(shorter, found.originalLength(), expander), expander);
  }

  private Candidate announced(Candidate candidate, StateExpander expander) {
    return !candidate.isPossible()
        ? candidate
        : expander.whileDefining(
            () -> {
              announce.accept(candidate);
              return candidate;
            });
  }

  private Candidate timed(CounterexamplePath path, int originalLength, StateExpander expander) {
    TimingConstraints constraints =
        space.config.isTimed()
            ? null
            : expander.whileDefining(() -> TimingRecorder.time(space, path));
    return new Candidate(path, originalLength, constraints);
  }

  synchronized boolean canStop() {
    return best != null && (best.isPossible() || effort > MAX_EFFORT);
  }

  synchronized @Nullable Candidate best() {
    return best;
  }

  synchronized long impossible() {
    return impossible;
  }
}
