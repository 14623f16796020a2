package dev.orrery.internal.simulate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds up harvests, which it must be given in the order of their blocks. */
final class Ledger {
  /** After so many runs, so many distinct features had been seen. */
  record Novelty(long runs, int features) {}

  private static final int MOST_FEATURES = 1 << 20;

  final Tally tally = new Tally();
  final List<Novelty> novelty = new ArrayList<>();

  private final boolean keepsGoing;
  private final Map<String, Cause> causes = new HashMap<>();
  private final Set<Long> features = new HashSet<>();

  Ledger(boolean keepsGoing) {
    this.keepsGoing = keepsGoing;
  }

  /** Whether later blocks can no longer change the result. */
  boolean isClosed() {
    return !keepsGoing && !causes.isEmpty();
  }

  void add(Harvest harvest) {
    if (isClosed()) {
      return;
    }
    tally.add(harvest.tally());
    harvest.causes().forEach(cause -> causes.merge(cause.signature(), cause, Cause::plus));
    if (features.size() < MOST_FEATURES && features.addAll(harvest.features())) {
      novelty.add(new Novelty(tally.runs, features.size()));
    }
  }

  /** In the order in which they first showed. */
  List<Cause> causes() {
    return causes.values().stream().sorted(Comparator.comparingLong(Cause::firstRun)).toList();
  }

  /**
   * A later block's harvest without what cannot matter after the blocks here. That stays true when
   * other shards' blocks come between them, and it keeps a night's file small.
   */
  Harvest news(Harvest later) {
    List<Long> unseen =
        later.features().stream()
            .filter(feature -> features.size() < MOST_FEATURES && !features.contains(feature))
            .sorted()
            .toList();
    List<Cause> shorter = later.causes().stream().map(this::news).toList();
    return new Harvest(later.block(), later.tally(), unseen, shorter, later.cutShort());
  }

  private Cause news(Cause later) {
    Cause known = causes.get(later.signature());
    return known == null ? later : later.beside(known);
  }
}
