package dev.orrery.internal.states;

import org.jspecify.annotations.Nullable;

/** The outcomes of inputs, in an immutable table with open addressing that is at most half full. */
final class Memo {
  static final Memo EMPTY = new Memo(new long[1], new Outcome[1][], 0);

  // An entry is its input shifted left, and these flags.
  private static final long PRESENT = 1;
  private static final long IDLE = 2;
  private static final int FLAG_BITS = 2;

  private final long[] entries;
  private final Outcome[][] outcomes;
  private final int size;

  private Memo(long[] entries, Outcome[][] outcomes, int size) {
    this.entries = entries;
    this.outcomes = outcomes;
    this.size = size;
  }

  Outcome @Nullable [] get(long input) {
    return outcomes[slotOf(input, entries)];
  }

  boolean isIdle(long input) {
    return (entries[slotOf(input, entries)] & IDLE) != 0;
  }

  Memo with(long input, Outcome[] found) {
    int length = 2 * (size + 1) > entries.length ? 4 * entries.length : entries.length;
    long[] newEntries = new long[length];
    Outcome[][] newOutcomes = new Outcome[length][];
    long added = (input << FLAG_BITS) | PRESENT | (found.length == 1 && found[0].isIdle ? IDLE : 0);
    for (int i = 0; i <= entries.length; i++) {
      long entry = i < entries.length ? entries[i] : added;
      if (entry != 0) {
        int slot = slotOf(entry >> FLAG_BITS, newEntries);
        newEntries[slot] = entry;
        newOutcomes[slot] = i < entries.length ? outcomes[i] : found;
      }
    }
    return new Memo(newEntries, newOutcomes, size + 1);
  }

  private static int slotOf(long input, long[] entries) {
    int slot = (int) ((input * 0x9E3779B97F4A7C15L) >>> 40) & (entries.length - 1);
    while (entries[slot] != 0 && entries[slot] >> FLAG_BITS != input) {
      slot = (slot + 1) & (entries.length - 1);
    }
    return slot;
  }
}
