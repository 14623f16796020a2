package dev.orrery.internal.search.random;

import dev.orrery.internal.search.run.NoveltyTracker;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the runs of one block: fresh ones, and ones that go on from a moment at which an earlier
 * run of the block did something new. It learns from nothing outside its block.
 */
final class NoveltyGuide implements NoveltyTracker.Features {
  /** A moment worth going on from. */
  record BranchPoint(Plan plan, long time) {}

  /** The first runs find the everyday behaviour, which is no lead. */
  private static final int FRESH_AT_FIRST = 8;

  /** A run that follows a lead repeats all before it, so most runs are fresh. */
  private static final int ONE_RUN_IN = 8;

  /** Behaviour beyond this many features is not kept, so that memory stays bounded. */
  private static final int MOST_FEATURES = 1 << 16;

  private final Set<Long> seen = new HashSet<>();
  private final List<BranchPoint> leads = new ArrayList<>();
  private int runs;
  private long lastNovelty = -1;

  Set<Long> features() {
    return seen;
  }

  /** The lead for the next run to follow, or null for a fresh run. */
  @Nullable BranchPoint next(long seed) {
    Rng random = Rng.of(seed, "guide");
    if (leads.isEmpty() || random.nextInt(ONE_RUN_IN) > 0) {
      return null;
    }
    // Later leads are rarer behaviour, since the block had already seen more when they were new.
    return leads.get(leads.size() - (int) random.logUniform(1, leads.size()));
  }

  @Override
  public void saw(long feature, long time) {
    if (seen.size() < MOST_FEATURES && seen.add(feature)) {
      lastNovelty = time;
    }
  }

  void finished(Plan plan) {
    if (++runs > FRESH_AT_FIRST && lastNovelty >= 0 && lastNovelty < plan.faultsEnd()) {
      leads.add(new BranchPoint(plan, lastNovelty));
    }
    lastNovelty = -1;
  }
}
