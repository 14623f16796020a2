package dev.orrery.internal.states;

import dev.orrery.trace.Step;
import org.jspecify.annotations.Nullable;

/** Something that can happen at a node without a message. */
final class Option {
  final Move.Kind kind;
  final Step.OnNode step;

  /** The bound that it counts against. */
  final int counter;

  /** The index of the rule that allows a fault, or -1. */
  final int rule;

  /** When a timer is due. */
  final long due;

  /** Worked out only when it is first taken, since a bound or a rule may never let it be. */
  volatile Outcome @Nullable [] outcomes;

  Option(Move.Kind kind, Step.OnNode step, int counter, int rule, long due) {
    this.kind = kind;
    this.step = step;
    this.counter = counter;
    this.rule = rule;
    this.due = due;
  }

  static Option recovery(Step.OnNode step) {
    return new Option(Move.Kind.RECOVERY, step, Scope.FREE, -1, 0);
  }
}
