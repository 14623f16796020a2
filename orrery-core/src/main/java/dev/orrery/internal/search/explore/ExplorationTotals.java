package dev.orrery.internal.search.explore;

import dev.orrery.internal.result.ExplorationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.util.values.Mix;
import java.util.List;

/** The states or walks counted so far, over all values of the varied parameters. */
final class ExplorationTotals {
  final SearchStatistics statistics = new SearchStatistics();
  final RandomWalkSearch walks;
  private final boolean walking;

  /** Whether a search has got past the nodes' first handlers. */
  boolean begun;

  ExplorationTotals(Explorer.ExploreOptions settings) {
    this.walks = new RandomWalkSearch(settings);
    this.walking = settings.walks() > 0;
  }

  List<Figures> figures() {
    if (!begun) {
      return List.of();
    }
    return walking
        ? walks.figures()
        : List.of(
            new ExplorationFigures.States(
                statistics.states(),
                statistics.transitions(),
                statistics.depth(),
                statistics.collisionChance()),
            new ExplorationFigures.CutOff(statistics.cutOff() == 0 ? null : statistics.cutOff()),
            new Figures.Hash(Mix.hex(statistics.hash())));
  }

  @Override
  public String toString() {
    return !begun ? "" : walking ? walks.toString() : statistics.toString();
  }
}
