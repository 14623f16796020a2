package dev.orrery.internal.search.explore.states;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The fingerprints of one state component under renamings of the interchangeable nodes. */
final class SymmetrySignature {
  /**
   * For each such node, the component's fingerprint with that node marked and the others nameless.
   */
  final long[] signatures;

  /** Those of the nodes that it names. */
  final int[] mentioned;

  /** Its fingerprint by what the nodes that it names are renamed to. */
  final Map<Long, Long> renamed = new ConcurrentHashMap<>();

  SymmetrySignature(long[] signatures, int[] mentioned) {
    this.signatures = signatures;
    this.mentioned = mentioned;
  }
}
