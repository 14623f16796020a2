package dev.orrery.internal.explore;

import dev.orrery.internal.states.Move;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Trail;
import dev.orrery.internal.world.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the way to a failure. It runs on one thread and in a fixed order, so the way is always the
 * same.
 */
final class Pathfinder {
  /** What kind of failure to look for. */
  enum Goal {
    BROKEN_STATE,
    BROKEN_STEP,
    EITHER
  }

  private final Probe probe;
  private final Allowance allowance;
  private final Candidates candidates;
  private final SeenSet entered = new SeenSet(false);
  private final Extent.Share share = new Extent.Share();
  private final List<Move> moves = new ArrayList<>();

  /** For each state on the way, how many of its moves have been tried. */
  private final Deque<Integer> tried = new ArrayDeque<>();

  private @Nullable SeenSet levels;
  private int level = -1;
  private Goal goal = Goal.EITHER;

  Pathfinder(Probe probe, Allowance allowance, Candidates candidates) {
    this.probe = probe;
    this.allowance = allowance;
    this.candidates = candidates;
  }

  /**
   * Offers the candidates the shortest ways to the failures at one level of a breadth-first search.
   */
  Extent.Share atLevel(List<Start> starts, SeenSet seen, int depth, Goal wanted) {
    levels = seen;
    level = depth;
    goal = wanted;
    return anywhere(starts);
  }

  /** Offers the candidates ways to failures, depth first. */
  Extent.Share anywhere(List<Start> starts) {
    for (Start start : starts) {
      if (entered.add(start.print, 0)) {
        share.found(start.print);
        search(start);
      }
    }
    return share;
  }

  private void search(Start start) {
    tried.push(0);
    while (!tried.isEmpty() && !allowance.isSpent() && !candidates.areEnough()) {
      // Finding a state's moves again on the way back is cheaper than keeping those of a deep path.
      Probe.View view =
          probe.view(moves.isEmpty() ? start.state : moves.get(moves.size() - 1).target);
      int from = tried.pop();
      if (from == 0) {
        offerFailures(start, view);
      }
      int index = moves.size() == level ? -1 : nextToEnter(view.moves(), from);
      if (index >= 0) {
        tried.push(index + 1);
        tried.push(0);
        moves.add(view.moves().get(index));
        share.depth = Math.max(share.depth, moves.size());
      } else if (!moves.isEmpty()) {
        moves.remove(moves.size() - 1);
      }
    }
  }

  private void offerFailures(Start start, Probe.View view) {
    if (level >= 0 && moves.size() < level) {
      return;
    } else if (view.failure() != null && goal != Goal.BROKEN_STEP) {
      offer(new Trail(start, moves, view.failure()));
    }
    for (Move move : view.moves()) {
      Failure failure = move.failure();
      if (failure != null && goal != Goal.BROKEN_STATE) {
        offer(new Trail(start, Stream.concat(moves.stream(), Stream.of(move)).toList(), failure));
      }
    }
  }

  private void offer(Trail trail) {
    candidates.offer(trail, probe, level < 0);
  }

  private int nextToEnter(List<Move> options, int from) {
    for (int i = from; i < options.size(); i++) {
      Move move = options.get(i);
      if (move.failure() == null && mayEnter(move.print)) {
        share.found(move.print);
        return i;
      }
    }
    return -1;
  }

  /**
   * A state at the last level is entered from each of its parents, since one way may be possible in
   * time and another not.
   */
  private boolean mayEnter(long print) {
    int depth = moves.size() + 1;
    return (levels == null || levels.levelOf(print) == depth % SeenSet.LEVELS)
        && (depth == level || entered.add(print, 0));
  }
}
