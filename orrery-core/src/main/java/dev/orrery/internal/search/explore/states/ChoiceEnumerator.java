package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.DecisionSource;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.List;

/** Enumerates every sequence of random choices that a step can make, one sequence to a run. */
final class ChoiceEnumerator implements DecisionSource.StepDraws {
  private static final int MOST_SERIES = 1 << 16;

  /** The draws of the current attempt, in the form in which a simulator takes them. */
  final List<Long> drawn = new ArrayList<>();

  private final long tick;
  private final List<Long> digits = new ArrayList<>();
  private final List<Long> bounds = new ArrayList<>();
  private int series;

  /**
   * @param tick zero if there is no clock
   */
  ChoiceEnumerator(long tick) {
    this.tick = tick;
  }

  @Override
  public long choice(long bound) {
    long draw = digit(bound);
    drawn.add(draw);
    return draw;
  }

  /** Tries both ends of a timer's range, and each whole number of ticks above the lower one. */
  @Override
  public long jitter(long bound) {
    if (tick == 0) {
      return 0;
    }
    long draw = Math.min(digit((bound - 2) / tick + 2) * tick, bound - 1);
    drawn.add(draw);
    return draw;
  }

  private long digit(long bound) {
    int place = drawn.size();
    if (bound > MOST_SERIES || place > MOST_SERIES) {
      throw tooMany();
    } else if (place == digits.size()) {
      digits.add(0L);
      bounds.add(bound);
    }
    return Math.min(digits.get(place), bound - 1);
  }

  /** Starts the same series again. */
  void rewind() {
    drawn.clear();
  }

  /** Moves on to the next series, and says whether there is one. */
  boolean advance() {
    if (++series > MOST_SERIES) {
      throw tooMany();
    }
    for (int last = digits.size() - 1; last >= 0; last--) {
      if (digits.get(last) + 1 < bounds.get(last)) {
        digits.set(last, digits.get(last) + 1);
        return true;
      }
      digits.remove(last);
      bounds.remove(last);
    }
    return false;
  }

  private static RefusedException tooMany() {
    return new RefusedException(
        "one step has more than "
            + Text.count(MOST_SERIES)
            + " random outcomes, and an exhaustive search tries them all."
            + " Draw from a small range, and give a timer its range with setTimer(name, min, max)");
  }
}
