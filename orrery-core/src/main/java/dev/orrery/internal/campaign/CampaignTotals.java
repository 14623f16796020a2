package dev.orrery.internal.campaign;

import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.search.random.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds up block results, which it must be given in the order of their blocks. */
final class CampaignTotals {

  private static final int MOST_FEATURES = 1 << 20;

  final Tally tally = new Tally();
  final List<SearchFigures.Novelty> novelty = new ArrayList<>();

  private final boolean keepsGoing;
  private final Map<String, FailureGroup> causes = new HashMap<>();
  private final Set<Long> features = new HashSet<>();

  CampaignTotals(boolean keepsGoing) {
    this.keepsGoing = keepsGoing;
  }

  /** Whether later blocks can no longer change the result. */
  boolean isClosed() {
    return !keepsGoing && !causes.isEmpty();
  }

  void add(BlockResult blockResult) {
    if (isClosed()) {
      return;
    }
    tally.add(blockResult.tally());
    blockResult
        .causes()
        .forEach(cause -> causes.merge(cause.signature(), cause, FailureGroup::plus));
    if (features.size() < MOST_FEATURES && features.addAll(blockResult.features())) {
      novelty.add(new SearchFigures.Novelty(tally.runs, features.size()));
    }
  }

  /** In the order in which they first showed. */
  List<FailureGroup> causes() {
    return causes.values().stream()
        .sorted(Comparator.comparingLong(FailureGroup::firstRun))
        .toList();
  }

  /**
   * A later block's result without what cannot matter after the blocks here. That stays true when
   * other shards' blocks come between them, and it keeps a night's file small.
   */
  BlockResult news(BlockResult later) {
    List<Long> unseen =
        later.features().stream()
            .filter(feature -> features.size() < MOST_FEATURES && !features.contains(feature))
            .sorted()
            .toList();
    List<FailureGroup> shorter = later.causes().stream().map(this::news).toList();
    return new BlockResult(later.block(), later.tally(), unseen, shorter, later.cutShort());
  }

  private FailureGroup news(FailureGroup later) {
    FailureGroup known = causes.get(later.signature());
    return known == null ? later : later.beside(known);
  }
}
