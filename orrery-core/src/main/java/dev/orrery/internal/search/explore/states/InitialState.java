package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.spi.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An initial state, and the outcomes of the nodes' {@code onStart} handlers that led to it. */
public final class InitialState {
  public final int[] state;
  public final long fingerprint;

  /** One for each node in turn, or none if a script has started the nodes. */
  final List<StepOutcome> outcomes;

  InitialState(int[] state, long fingerprint, List<StepOutcome> outcomes) {
    this.state = state;
    this.fingerprint = fingerprint;
    this.outcomes = outcomes;
  }

  /** What broke as the nodes started, if anything did. */
  public @Nullable Failure failure() {
    return outcomes.isEmpty() ? null : outcomes.get(outcomes.size() - 1).effects.failure();
  }
}
