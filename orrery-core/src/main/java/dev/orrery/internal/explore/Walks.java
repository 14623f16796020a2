package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Seeds;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Trail;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Random walks on all workers. They are counted in order, so the result does not depend on how many
 * there are.
 */
final class Walks {
  private static final int USUAL_LENGTH = 150;

  private record Summary(int steps, long hash, @Nullable Walk failed) {}

  private final Explorer.Settings settings;
  private final int length;
  private final Map<Long, Summary> finished = new HashMap<>();
  private long goal;
  private long dealt;
  private long firstFailed;
  private long counted;
  private long steps;
  private long hash;
  private int longest;
  private @Nullable Walk failed;

  Walks(Explorer.Settings settings) {
    this.settings = settings;
    this.length = settings.depth().orElse(USUAL_LENGTH);
  }

  /** Takes walks until there have been so many in all. */
  void run(Crew crew, List<Start> starts, Candidates candidates, long total) {
    goal = total;
    while (counted < goal && !crew.allowance.isSpent() && !candidates.areEnough()) {
      dealt = counted;
      firstFailed = Long.MAX_VALUE;
      finished.clear();
      failed = null;
      crew.all(probe -> work(probe, starts, crew.allowance), this::toString);
      Optional.ofNullable(failed).ifPresent(walk -> offer(crew, walk, candidates));
    }
  }

  private static void offer(Crew crew, Walk walk, Candidates candidates) {
    candidates.expect();
    Trail trail = new Trail(walk.start, walk.moves, requireNonNull(walk.failure));
    crew.one(probe -> Optional.of(candidates.offer(trail, probe, true)), "shrinking a failure");
  }

  private void work(Probe probe, List<Start> starts, Allowance allowance) {
    for (long index = deal(allowance); index >= 0; index = deal(allowance)) {
      Walk walk = new Walk(starts, Mix.of(settings.seed(), index)).run(probe, length);
      finish(
          index, new Summary(walk.moves.size(), walk.hash(), walk.failure == null ? null : walk));
    }
  }

  private synchronized long deal(Allowance allowance) {
    return dealt < Math.min(goal, firstFailed) && !allowance.isSpent() ? dealt++ : -1;
  }

  private synchronized void finish(long index, Summary summary) {
    finished.put(index, summary);
    firstFailed = summary.failed == null ? firstFailed : Math.min(firstFailed, index);
    while (failed == null && finished.containsKey(counted)) {
      Summary next = requireNonNull(finished.remove(counted++));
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
