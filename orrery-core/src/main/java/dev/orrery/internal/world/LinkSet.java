package dev.orrery.internal.world;

import java.util.BitSet;
import java.util.List;

/** A set of directed links. It costs nothing until one is added. */
final class LinkSet {
  private final int nodes;
  private final BitSet bits = new BitSet(0);

  LinkSet(int nodes) {
    this.nodes = nodes;
  }

  boolean has(Slot from, Slot to) {
    return !bits.isEmpty() && bits.get(from.index * nodes + to.index);
  }

  void set(Slot from, Slot to, boolean member) {
    if (from.index != to.index) {
      bits.set(from.index * nodes + to.index, member);
    }
  }

  void set(List<Slot> from, List<Slot> to, boolean bothWays, boolean member) {
    for (Slot a : from) {
      for (Slot b : to) {
        set(a, b, member);
        if (bothWays) {
          set(b, a, member);
        }
      }
    }
  }

  /** Whether any of these links is, or is not, a member. */
  boolean any(List<Slot> from, List<Slot> to, boolean bothWays, boolean member) {
    for (Slot a : from) {
      for (Slot b : to) {
        if (a.index != b.index && (has(a, b) == member || (bothWays && has(b, a) == member))) {
          return true;
        }
      }
    }
    return false;
  }

  void clear() {
    bits.clear();
  }
}
