package dev.orrery.internal.search.explore;

import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;

/**
 * The counts of a search's states and transitions, and its depth. Workers add to them in batches.
 */
final class SearchStatistics {
  private long states;
  private long transitions;
  private long cutOff;
  private long hash;
  private int depth;

  /** What one worker has done since it last reported. */
  static final class Delta {
    long states;
    long transitions;
    long cutOff;
    long hash;
    int depth;

    /** Keeps the compiler from dropping the reads that only warm the cache. */
    long prefetched;

    void found(long fingerprint) {
      states++;
      hash += fingerprint;
    }
  }

  synchronized void take(Delta delta) {
    states += delta.states;
    transitions += delta.transitions;
    cutOff += delta.cutOff;
    hash += delta.hash;
    depth = Math.max(depth, delta.depth);
    delta.states = 0;
    delta.transitions = 0;
    delta.cutOff = 0;
    delta.hash = 0;
  }

  /** Adds the counts of a search that has ended. */
  synchronized void add(SearchStatistics other) {
    states += other.states;
    transitions += other.transitions;
    cutOff += other.cutOff;
    hash += other.hash;
    depth = Math.max(depth, other.depth);
  }

  synchronized long states() {
    return states;
  }

  synchronized long transitions() {
    return transitions;
  }

  /** The states that lie outside the bounds. */
  synchronized long cutOff() {
    return cutOff;
  }

  /** A hash of the set of states, whatever the order in which they were found. */
  synchronized long hash() {
    return Mix.scramble(hash);
  }

  synchronized int depth() {
    return depth;
  }

  /** The chance that two distinct states had one fingerprint, by the birthday bound. */
  double collisionChance() {
    return Math.min(1, (double) states() * (states() - 1) / 0x1p65);
  }

  @Override
  public String toString() {
    return Text.count(states(), "state") + ", depth " + Text.count(depth());
  }
}
