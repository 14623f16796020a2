package dev.orrery.internal.search.explore.states;

import dev.orrery.trace.Step;
import org.jspecify.annotations.Nullable;

/** A timer, action, fault or recovery that can happen at one node. */
final class LocalEvent {
  final StateTransition.Kind kind;
  final Step.OnNode step;

  /** The bound that it counts against. */
  final int counter;

  /** The index of the rule that allows a fault, or -1. */
  final int rule;

  /** When a timer is due. */
  final long due;

  /** Its outcomes, computed when it is first taken, since a bound or a rule may never let it be. */
  volatile StepOutcome @Nullable [] outcomes;

  LocalEvent(StateTransition.Kind kind, Step.OnNode step, int counter, int rule, long due) {
    this.kind = kind;
    this.step = step;
    this.counter = counter;
    this.rule = rule;
    this.due = due;
  }

  static LocalEvent recovery(Step.OnNode step) {
    return new LocalEvent(StateTransition.Kind.RECOVERY, step, SearchConfig.UNBOUNDED, -1, 0);
  }
}
