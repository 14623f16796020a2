package dev.orrery.internal.explore;

import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;

/** How far a search has got. Workers add to it in batches. */
final class Extent {
  private long states;
  private long transitions;
  private long hash;
  private int depth;

  /** What one worker has done since it last reported. */
  static final class Share {
    long states;
    long transitions;
    long hash;
    int depth;

    /** Keeps the compiler from dropping the reads that only warm the cache. */
    long prefetched;

    void found(long print) {
      states++;
      hash += print;
    }
  }

  synchronized void take(Share share) {
    states += share.states;
    transitions += share.transitions;
    hash += share.hash;
    depth = Math.max(depth, share.depth);
    share.states = 0;
    share.transitions = 0;
    share.hash = 0;
  }

  /** Adds the extent of a search that has ended. */
  synchronized void add(Extent other) {
    states += other.states;
    transitions += other.transitions;
    hash += other.hash;
    depth = Math.max(depth, other.depth);
  }

  synchronized long states() {
    return states;
  }

  synchronized long transitions() {
    return transitions;
  }

  /** Of the set of states, whatever the order in which they were found. */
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
