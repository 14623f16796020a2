package dev.orrery.internal.search.explore;

import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.InitialState;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.search.explore.states.StateTransition;
import dev.orrery.internal.spi.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the path to a failure. It runs on one thread and in a fixed order, so the path is always
 * the same.
 */
final class CounterexampleFinder {
  /** What kind of failure to look for. */
  enum Goal {
    BROKEN_STATE,
    BROKEN_STEP,
    EITHER
  }

  private final StateExpander expander;
  private final ResourceBudget budget;
  private final CounterexampleCandidates candidates;
  private final VisitedSet entered = new VisitedSet(false);
  private final SearchStatistics.Delta delta = new SearchStatistics.Delta();
  private final List<StateTransition> transitions = new ArrayList<>();

  /** For each state on the path, how many of its transitions have been tried. */
  private final Deque<Integer> tried = new ArrayDeque<>();

  private @Nullable VisitedSet levels;
  private int level = -1;
  private Goal goal = Goal.EITHER;

  CounterexampleFinder(
      StateExpander expander, ResourceBudget budget, CounterexampleCandidates candidates) {
    this.expander = expander;
    this.budget = budget;
    this.candidates = candidates;
  }

  /** Offers the shortest paths to the failures at one level of a breadth-first search. */
  SearchStatistics.Delta atLevel(
      List<InitialState> starts, VisitedSet visited, int depth, Goal wanted) {
    levels = visited;
    level = depth;
    goal = wanted;
    return anywhere(starts);
  }

  /** Offers paths to failures, depth first. */
  SearchStatistics.Delta anywhere(List<InitialState> starts) {
    for (InitialState start : starts) {
      if (entered.add(start.fingerprint, 0)) {
        delta.found(start.fingerprint);
        search(start);
      }
    }
    return delta;
  }

  private void search(InitialState start) {
    tried.push(0);
    while (!tried.isEmpty() && !budget.isExhausted() && !candidates.canStop()) {
      // Finding a state's transitions again on the way back is cheaper than keeping those of a deep
      // path.
      StateExpander.Expansion expansion =
          expander.expand(
              transitions.isEmpty() ? start.state : transitions.get(transitions.size() - 1).target);
      int from = tried.pop();
      if (from == 0) {
        offerFailures(start, expansion);
      }
      int index = transitions.size() == level ? -1 : nextToEnter(expansion.transitions(), from);
      if (index >= 0) {
        tried.push(index + 1);
        tried.push(0);
        transitions.add(expansion.transitions().get(index));
        delta.depth = Math.max(delta.depth, transitions.size());
      } else if (!transitions.isEmpty()) {
        transitions.remove(transitions.size() - 1);
      }
    }
  }

  private void offerFailures(InitialState start, StateExpander.Expansion expansion) {
    if (level >= 0 && transitions.size() < level) {
      return;
    } else if (expansion.failure() != null && goal != Goal.BROKEN_STEP) {
      offer(new CounterexamplePath(start, transitions, expansion.failure()));
    }
    for (StateTransition transition : expansion.transitions()) {
      Failure failure = transition.failure();
      if (failure != null && goal != Goal.BROKEN_STATE) {
        offer(
            new CounterexamplePath(
                start,
                Stream.concat(transitions.stream(), Stream.of(transition)).toList(),
                failure));
      }
    }
  }

  private void offer(CounterexamplePath path) {
    candidates.offer(path, expander, level < 0);
  }

  private int nextToEnter(List<StateTransition> options, int from) {
    for (int i = from; i < options.size(); i++) {
      StateTransition transition = options.get(i);
      if (transition.failure() == null && mayEnter(transition.fingerprint)) {
        delta.found(transition.fingerprint);
        return i;
      }
    }
    return -1;
  }

  /**
   * Whether to enter a state. One at the last level is entered from each of its parents, since
   * timers may allow one path and not another.
   */
  private boolean mayEnter(long fingerprint) {
    int depth = transitions.size() + 1;
    return (levels == null || levels.levelOf(fingerprint) == depth % VisitedSet.LEVELS)
        && (depth == level || entered.add(fingerprint, 0));
  }
}
