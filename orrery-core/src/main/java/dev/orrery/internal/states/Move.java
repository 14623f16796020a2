package dev.orrery.internal.states;

import dev.orrery.internal.values.Hasher;
import dev.orrery.internal.world.Failure;
import dev.orrery.trace.Step;
import org.jspecify.annotations.Nullable;

/**
 * One edge of the graph, in full. The fast searches do without these, and make them only for a
 * counterexample.
 */
public final class Move {
  /** What kind of thing happens. */
  public enum Kind {
    DELIVERY,
    /** A delivery that leaves a copy in flight. */
    DUPLICATION,
    LOSS,
    /** A message meets a cut link or a node that is down. */
    DEAD_END,
    TIMER,
    ACTION,
    FAIR_ACTION,
    FAULT,
    RECOVERY,
    TICK;

    public boolean isFault() {
      return this == DUPLICATION || this == LOSS || this == FAULT;
    }
  }

  public final Kind kind;
  final @Nullable Letter letter;
  final Step.@Nullable OnNode step;
  final @Nullable Outcome outcome;

  /** The state that it leads to. */
  public int[] target = {};

  public long print;

  Move(Kind kind, @Nullable Letter letter, Step.@Nullable OnNode step, @Nullable Outcome outcome) {
    this.kind = kind;
    this.letter = letter;
    this.step = step;
    this.outcome = outcome;
  }

  /** What broke inside the step, if anything did. */
  public @Nullable Failure failure() {
    return outcome == null ? null : outcome.effects.failure();
  }

  public boolean isFault() {
    return kind.isFault() || (outcome != null && !outcome.luck.faults().isEmpty());
  }

  /** Whether it must be taken in the end if it stays possible. */
  public boolean isFair() {
    return !isFault() && kind != Kind.ACTION;
  }

  /**
   * The same for moves that deliver the same message or take the same step, however they turn out.
   */
  public long task() {
    return letter != null ? letter.print : Hasher.hash(step);
  }

  /** The link of the message that it concerns, or -1. */
  public int link() {
    return letter == null ? -1 : letter.lane.index();
  }

  /**
   * How well this move can stand in for another after the steps before it have changed; zero if not
   * at all.
   */
  public int likeness(Move other) {
    boolean sameType =
        letter != null
            && other.letter != null
            && letter.payload().getClass() == other.letter.payload().getClass();
    if (kind != other.kind
        || link() != other.link()
        || !(sameType || task() == other.task())
        || isFault() != other.isFault()) {
      return 0;
    }
    boolean sameLuck =
        outcome == null || other.outcome == null || outcome.luck.equals(other.outcome.luck);
    return 1 + (task() == other.task() ? 2 : 0) + (sameLuck ? 1 : 0);
  }
}
