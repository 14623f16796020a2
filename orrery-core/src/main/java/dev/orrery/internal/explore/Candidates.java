package dev.orrery.internal.explore;

import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Space;
import dev.orrery.internal.states.Trail;
import org.jspecify.annotations.Nullable;

/**
 * The failures that a search has found. It goes on until it has one that real timers allow, or has
 * tried long enough.
 */
final class Candidates {
  /** How many moves of impossible failures are looked at before giving up. */
  private static final int PATIENCE = 200_000;

  private static final int COST_OF_SHRINKING = 2000;

  /**
   * A failure, and when its steps can happen; that is null if there is a clock, which has settled
   * it.
   */
  record Candidate(Trail trail, int originalMoves, @Nullable Timetable timetable) {
    boolean isPossible() {
      return timetable == null || timetable.isPossible();
    }
  }

  private final Space space;
  private final boolean mayShrink;
  private @Nullable Candidate best;
  private long impossible;
  private long effort;
  private boolean expected;

  Candidates(Space space, boolean mayShrink) {
    this.space = space;
    this.mayShrink = mayShrink;
  }

  /** Notes that a worker has seen a failure, whose way has yet to be found. */
  synchronized void expect() {
    expected = true;
  }

  /** Whether a failure was seen and never offered. */
  synchronized boolean isOneMissing() {
    return expected && best == null;
  }

  /** Says whether the search can stop. */
  synchronized boolean offer(Trail trail, Probe probe, boolean mayBeLong) {
    if (!areEnough()) {
      boolean shrinks = mayShrink && mayBeLong;
      Trail shown =
          shrinks
              ? new TrailShrinker(trail, probe, other -> timed(other, 0, probe).isPossible())
                  .shrink()
              : trail;
      Candidate candidate = timed(shown, trail.moves().size(), probe);
      effort += trail.moves().size() + (shrinks ? COST_OF_SHRINKING : 1);
      impossible += candidate.isPossible() ? 0 : 1;
      best = best == null || candidate.isPossible() ? candidate : best;
    }
    return areEnough();
  }

  private Candidate timed(Trail trail, int originalMoves, Probe probe) {
    Timetable timetable =
        space.scope.isTimed() ? null : probe.aside(() -> Stopwatch.time(space, trail));
    return new Candidate(trail, originalMoves, timetable);
  }

  synchronized boolean areEnough() {
    return best != null && (best.isPossible() || effort > PATIENCE);
  }

  synchronized @Nullable Candidate best() {
    return best;
  }

  synchronized long impossible() {
    return impossible;
  }
}
