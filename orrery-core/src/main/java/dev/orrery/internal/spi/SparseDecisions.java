package dev.orrery.internal.spi;

/**
 * Decisions of one purpose, nearly all of which are 0: whether to preempt a thread at each of its
 * switch points, for example. The caller numbers them, and only those that are not 0 are recorded.
 */
public interface SparseDecisions {
  /** Submits a choice, and returns the one to act on. */
  long decide(long index, long proposed);
}
