package dev.orrery.internal.search.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.Seeds;
import dev.orrery.internal.exec.OrderedPool;
import dev.orrery.internal.result.ExplorationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.InitialState;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.util.List;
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

    while (counted < total && !pool.budget.isExhausted() && !candidates.canStop()) {
      long first = counted;
      failed = null;
      OrderedPool<WalkSummary> walks =
          new OrderedPool<>(
              total - first, index -> pool.budget.isExhausted(), (index, walk) -> count(walk));
      pool.all(
          expander ->
              walks.work(
                  index -> {
                    WalkSummary walk = walk(expander, starts, first + index);
                    if (walk.failed != null) {
                      walks.endAt(index + 1);
                    }
                    return walk;
                  }),
          this::toString);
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

  private WalkSummary walk(StateExpander expander, List<InitialState> starts, long number) {
    RandomWalk walk = new RandomWalk(starts, Mix.of(settings.seed(), number)).run(expander, length);
    return new WalkSummary(
        walk.transitions.size(), walk.hash(), walk.failure == null ? null : walk);
  }

  private synchronized boolean count(WalkSummary walk) {
    counted++;
    steps += walk.steps;
    hash = Mix.fold(hash, walk.hash);
    longest = Math.max(longest, walk.steps);
    failed = walk.failed;
    return failed == null;
  }

  synchronized List<Figures> figures() {
    return List.of(
        Figures.Seed.of(settings.seed()),
        new ExplorationFigures.Walks(counted, steps, longest),
        new Figures.Hash(Mix.hex(Mix.scramble(hash))));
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
