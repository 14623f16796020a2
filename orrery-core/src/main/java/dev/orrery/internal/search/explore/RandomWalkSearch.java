package dev.orrery.internal.search.explore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Seeds;
import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.InitialState;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Random walks on all workers. They are counted in order, so the result does not depend on how many
 * there are.
 */
final class RandomWalkSearch {
  private static final int USUAL_LENGTH = 150;

  private record WalkSummary(int steps, long hash, @Nullable RandomWalk failed) {}

  private final Explorer.ExploreOptions settings;
  private final int length;
  private final Map<Long, WalkSummary> finished = new HashMap<>();
  private long goal;
  private long assigned;
  private long firstFailed;
  private long counted;
  private long steps;
  private long hash;
  private int longest;
  private @Nullable RandomWalk failed;

  RandomWalkSearch(Explorer.ExploreOptions settings) {
    this.settings = settings;
    this.length = settings.depth().orElse(USUAL_LENGTH);
  }

  /** Takes walks until there have been so many in all. */
  void run(
      ExplorationWorkers pool,
      List<InitialState> starts,
      CounterexampleCandidates candidates,
      long total) {
    goal = total;
    while (counted < goal && !pool.budget.isExhausted() && !candidates.canStop()) {
      assigned = counted;
      firstFailed = Long.MAX_VALUE;
      finished.clear();
      failed = null;
      pool.all(expander -> work(expander, starts, pool.budget), this::toString);
      Optional.ofNullable(failed).ifPresent(walk -> offer(pool, walk, candidates));
    }
  }

  private static void offer(
      ExplorationWorkers pool, RandomWalk walk, CounterexampleCandidates candidates) {
    candidates.expect();
    CounterexamplePath path =
        new CounterexamplePath(walk.start, walk.transitions, requireNonNull(walk.failure));
    pool.one(
        expander -> Optional.of(candidates.offer(path, expander, true)), "shrinking a failure");
  }

  private void work(StateExpander expander, List<InitialState> starts, ResourceBudget budget) {
    for (long index = nextIndex(budget); index >= 0; index = nextIndex(budget)) {
      RandomWalk walk =
          new RandomWalk(starts, Mix.of(settings.seed(), index)).run(expander, length);
      finish(
          index,
          new WalkSummary(
              walk.transitions.size(), walk.hash(), walk.failure == null ? null : walk));
    }
  }

  private synchronized long nextIndex(ResourceBudget budget) {
    return assigned < Math.min(goal, firstFailed) && !budget.isExhausted() ? assigned++ : -1;
  }

  private synchronized void finish(long index, WalkSummary summary) {
    finished.put(index, summary);
    firstFailed = summary.failed == null ? firstFailed : Math.min(firstFailed, index);
    while (failed == null && finished.containsKey(counted)) {
      WalkSummary next = requireNonNull(finished.remove(counted++));
      steps += next.steps;
      hash = Mix.fold(hash, next.hash);
      longest = Math.max(longest, next.steps);
      failed = next.failed;
    }
  }

  synchronized ObjectNode addTo(ObjectNode figures) {
    return figures
        .put("seed", Seeds.format(settings.seed()))
        .put("runs", counted)
        .put("events", steps)
        .put("depth", longest)
        .put("hash", Mix.hex(Mix.scramble(hash)));
  }

  @Override
  public synchronized String toString() {
    return Text.count(counted, "walk")
        + ", "
        + Text.count(steps, "step")
        + ", seed "
        + Seeds.format(settings.seed());
  }
}
