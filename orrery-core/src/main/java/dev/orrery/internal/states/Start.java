package dev.orrery.internal.states;

import dev.orrery.internal.world.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A state to search from, and how the nodes' first handlers turned out to give it. */
public final class Start {
  public final int[] state;
  public final long print;

  /** One for each node in turn, or none if a script has started the nodes. */
  final List<Outcome> outcomes;

  Start(int[] state, long print, List<Outcome> outcomes) {
    this.state = state;
    this.print = print;
    this.outcomes = outcomes;
  }

  /** What broke as the nodes started, if anything did. */
  public @Nullable Failure failure() {
    return outcomes.isEmpty() ? null : outcomes.get(outcomes.size() - 1).effects.failure();
  }
}
