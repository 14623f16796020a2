package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.shrink.Budget;
import dev.orrery.internal.shrink.Chunks;
import dev.orrery.internal.states.Move;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Trail;
import dev.orrery.internal.world.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Removes moves from a way to a failure. What is left is followed as nearly as it can be, so it is
 * always a real way.
 */
final class TrailShrinker {
  private final Probe probe;
  private final Predicate<Trail> isPossible;
  private final Budget budget = new Budget(300_000, 20_000, () -> false, steps -> {});
  private Trail best;
  private boolean bestIsPossible;

  /**
   * @param isPossible whether some timing allows a trail; one that does is never given up for one
   *     that does not
   */
  TrailShrinker(Trail trail, Probe probe, Predicate<Trail> isPossible) {
    this.probe = probe;
    this.isPossible = isPossible;
    this.best = trail;
    this.bestIsPossible = isPossible.test(trail);
  }

  Trail shrink() {
    boolean progress = true;
    while (progress) {
      progress = Chunks.remove(() -> best.moves(), this::attempt, budget);
    }
    return best;
  }

  private boolean attempt(List<Move> wanted) {
    List<Move> taken = new ArrayList<>();
    Probe.View view = probe.view(best.start().state);
    Failure failure = view.failure();
    for (int i = 0; i < wanted.size() && failure == null; i++) {
      Move move = likest(wanted.get(i), view.moves());
      if (move != null) {
        taken.add(move);
        view = move.failure() == null ? probe.view(move.target) : view;
        failure = move.failure() == null ? view.failure() : move.failure();
      }
    }
    budget.spend(taken.size());
    return best.failure().isSameBugAs(failure)
        && adopt(new Trail(best.start(), taken, requireNonNull(failure)));
  }

  private boolean adopt(Trail shorter) {
    boolean possible = isPossible.test(shorter);
    if (bestIsPossible && !possible) {
      return false;
    }
    best = shorter;
    bestIsPossible = possible;
    return true;
  }

  private static @Nullable Move likest(Move wanted, List<Move> options) {
    Move likest = null;
    int best = 0;
    for (Move option : options) {
      int likeness = wanted.likeness(option);
      if (likeness > best) {
        likest = option;
        best = likeness;
      }
    }
    return likest;
  }
}
