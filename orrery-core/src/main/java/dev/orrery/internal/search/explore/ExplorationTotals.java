package dev.orrery.internal.search.explore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Mix;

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

  ObjectNode figures() {
    ObjectNode figures = Json.object();
    if (!begun) {
      return figures;
    }
    return walking
        ? walks.addTo(figures)
        : figures
            .put("states", statistics.states())
            .put("events", statistics.transitions())
            .put("depth", statistics.depth())
            .put("collisionChance", statistics.collisionChance())
            .put("hash", Mix.hex(statistics.hash()));
  }

  @Override
  public String toString() {
    return !begun ? "" : walking ? walks.toString() : statistics.toString();
  }
}
