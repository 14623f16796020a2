package dev.orrery.internal.search.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.search.explore.states.StateTransition;
import dev.orrery.internal.search.shrink.DeltaDebugging;
import dev.orrery.internal.search.shrink.ShrinkBudget;
import dev.orrery.internal.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks a counterexample by removing transitions. The rest is followed as nearly as it can be, so
 * it stays a real path.
 */
final class CounterexampleShrinker {
  private final StateExpander expander;
  private final Predicate<CounterexamplePath> isPossible;
  private final ShrinkBudget budget;
  private CounterexamplePath best;
  private boolean bestIsPossible;

  /**
   * @param isPossible whether some timing allows a path; one that does is never given up for one
   *     that does not
   */
  CounterexampleShrinker(
      CounterexamplePath path,
      StateExpander expander,
      Predicate<CounterexamplePath> isPossible,
      BooleanSupplier interrupted) {
    this.budget = new ShrinkBudget(300_000, 20_000, interrupted, steps -> {});
    this.expander = expander;
    this.isPossible = isPossible;
    this.best = path;
    this.bestIsPossible = isPossible.test(path);
  }

  CounterexamplePath shrink() {
    boolean progress = true;
    while (progress) {
      progress = DeltaDebugging.remove(() -> best.transitions(), this::attempt, budget);
    }
    return best;
  }

  private boolean attempt(List<StateTransition> wanted) {
    List<StateTransition> taken = new ArrayList<>();
    StateExpander.Expansion expansion = expander.expand(best.start().state);
    Failure failure = expansion.failure();
    for (int i = 0; i < wanted.size() && failure == null; i++) {
      StateTransition transition = mostSimilar(wanted.get(i), expansion.transitions());
      if (transition != null) {
        taken.add(transition);
        expansion = transition.failure() == null ? expander.expand(transition.target) : expansion;
        failure = transition.failure() == null ? expansion.failure() : transition.failure();
      }
    }
    budget.spend(taken.size());
    return best.failure().isSameBugAs(failure)
        && adopt(new CounterexamplePath(best.start(), taken, requireNonNull(failure)));
  }

  private boolean adopt(CounterexamplePath shorter) {
    boolean possible = isPossible.test(shorter);
    if (bestIsPossible && !possible) {
      return false;
    }
    best = shorter;
    bestIsPossible = possible;
    return true;
  }

  private static @Nullable StateTransition mostSimilar(
      StateTransition wanted, List<StateTransition> options) {
    StateTransition mostSimilar = null;
    int best = 0;
    for (StateTransition option : options) {
      int similarity = wanted.similarity(option);
      if (similarity > best) {
        mostSimilar = option;
        best = similarity;
      }
    }
    return mostSimilar;
  }
}
