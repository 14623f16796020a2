package dev.orrery.internal.explore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Mix;

/** The states or walks counted so far, over all values of the varied parameters. */
final class Totals {
  final Extent extent = new Extent();
  final Walks walks;
  private final boolean walking;

  /** Whether a search has got past the nodes' first handlers. */
  boolean begun;

  Totals(Explorer.Settings settings) {
    this.walks = new Walks(settings);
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
            .put("states", extent.states())
            .put("events", extent.transitions())
            .put("depth", extent.depth())
            .put("collisionChance", extent.collisionChance())
            .put("hash", Mix.hex(extent.hash()));
  }

  @Override
  public String toString() {
    return !begun ? "" : walking ? walks.toString() : extent.toString();
  }
}
