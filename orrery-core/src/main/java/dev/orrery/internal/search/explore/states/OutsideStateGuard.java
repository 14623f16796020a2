package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.OutsideState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Refuses a system that changes anything outside its nodes, which no state of the search would
 * hold. Each worker has one, since each runs the definition for itself.
 *
 * <p>A small outside state is compared after every handler. A large one is compared less often, and
 * always when the worker ends.
 */
final class OutsideStateGuard {
  /** So many values cost about as much to compare as a handler does to run. */
  private static final int VALUES_PER_HANDLER = 64;

  private static final int STATES_PER_HANDLER = 256;

  /** So many comparisons come early, to catch a variable that goes back and forth. */
  private static final int EAGER_COMPARISONS = 500;

  private final OutsideState state;
  private OutsideState.Snapshot baseline;
  private int comparisons;

  /** The work until the next comparison, in states. */
  private long credit;

  OutsideStateGuard(List<Simulator> machines, List<Class<?>> nodeClasses) {
    List<Object> roots = new ArrayList<>(nodeClasses);
    for (Simulator simulator : machines) {
      roots.addAll(simulator.world.userCode());
    }
    this.state = OutsideState.initialising(roots);
    this.baseline = state.snapshot();
  }

  /** Accepts the outside state as it is now, since running the definition may change it. */
  void reset() {
    baseline = state.snapshot();
  }

  void afterHandler() {
    spend(STATES_PER_HANDLER);
  }

  void afterState() {
    spend(comparisons < EAGER_COMPARISONS ? STATES_PER_HANDLER : 1);
  }

  private void spend(int work) {
    credit -= work;
    if (credit <= 0) {
      verify();
    }
  }

  boolean isUnchanged() {
    return state.changedSince(baseline).isEmpty();
  }

  void verify() {
    comparisons++;
    credit = (long) STATES_PER_HANDLER * (1 + baseline.size() / VALUES_PER_HANDLER);
    Optional<String> changed = state.changedSince(baseline);
    if (changed.isPresent()) {
      throw refusal(changed.get());
    }
  }

  static RefusedException refusal(String variable) {
    return new RefusedException(
        "a handler, a factory, a property or a condition changes "
            + variable
            + ", which is outside the nodes, so an exhaustive search cannot tell its states apart."
            + " Keep state in the fields of one node, or for a property in a history variable from"
            + " world.remember; or mark a field that does not affect behaviour with @Untracked");
  }
}
