package dev.orrery.check.history;

/**
 * Work that a search may still do. A unit is one operation tried in one state, or about one word of
 * memory kept, so the same history runs out at the same point on every machine.
 */
final class Budget {
  private long left;

  Budget(long units) {
    left = units;
  }

  void spend(long units) {
    left -= units;
  }

  boolean isSpent() {
    return left < 0;
  }
}
