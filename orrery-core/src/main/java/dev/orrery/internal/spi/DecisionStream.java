package dev.orrery.internal.spi;

import dev.orrery.Choices;

/**
 * The decisions of one participant for one purpose. The engine can record, override and replay
 * each.
 */
public interface DecisionStream extends Choices {
  /** 64 random bits. */
  long nextBits();

  /**
   * Submits a choice below a bound that the caller has worked out itself, and returns the one to
   * act on.
   */
  long decide(long bound, long proposed);
}
