package dev.orrery.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The aimed faults whose time has come, and whose moment has not. */
final class Aiming {
  private static final class Waiting {
    final Strike strike;
    int passed;

    Waiting(Strike strike) {
      this.strike = strike;
    }
  }

  private final List<Waiting> waiting = new ArrayList<>();

  void add(Strike strike) {
    waiting.add(new Waiting(strike));
  }

  void clear() {
    waiting.clear();
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** The first fault that is ready for this moment, with all that were planned for its time. */
  List<Strike> take(Predicate<Strike> isMoment) {
    List<Strike> taken = new ArrayList<>(0);
    for (int i = 0; i < waiting.size(); i++) {
      Waiting next = waiting.get(i);
      boolean free = taken.isEmpty() || taken.get(0).at() == next.strike.at();
      if (free && isMoment.test(next.strike) && next.passed++ >= next.strike.patience()) {
        taken.add(waiting.remove(i--).strike);
      }
    }
    return taken;
  }
}
