package dev.orrery.internal.states;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What one item looks like under renamings of the interchangeable nodes. */
final class Likeness {
  /** For each such node, the item's fingerprint with that node marked and the others nameless. */
  final long[] signatures;

  /** Those of the nodes that it names. */
  final int[] mentioned;

  /** Its fingerprint by what the nodes that it names are renamed to. */
  final Map<Long, Long> renamed = new ConcurrentHashMap<>();

  Likeness(long[] signatures, int[] mentioned) {
    this.signatures = signatures;
    this.mentioned = mentioned;
  }
}
