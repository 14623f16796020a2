package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.spi.Failure;
import java.util.List;

/**
 * A path through the state graph that ends in a failure, or in a loop that breaks liveness.
 *
 * @param loopsFrom how many of the transitions lie before a loop that the rest make, or -1
 */
public record CounterexamplePath(
    InitialState start, List<StateTransition> transitions, Failure failure, int loopsFrom) {
  /** A path with no loop. */
  public CounterexamplePath(
      InitialState start, List<StateTransition> transitions, Failure failure) {
    this(start, List.copyOf(transitions), failure, -1);
  }
}
