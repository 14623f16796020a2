package dev.orrery.internal.states;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the prospects of a state as they are found, and lets at most one of them be worked out. */
final class Sieve {
  static final int NONE = -1;

  final List<Prospect> found = new ArrayList<>();
  private final int wanted;

  Sieve(int wanted) {
    this.wanted = wanted;
  }

  boolean admits(Move.Kind kind, @Nullable Letter letter) {
    int place = found.size();
    found.add(new Prospect(kind, letter == null ? -1 : letter.lane.index(), place));
    return place == wanted;
  }
}
