package dev.orrery;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * The limits of an exhaustive search. Faults are bounded by {@link Fault#atMost}.
 *
 * <p>This keeps retries from making the states endless:
 *
 * <pre>{@code
 * world.bounds().within(() -> world.inFlight().size() <= 3);
 * }</pre>
 */
public interface Bounds {
  /** How many messages lossy links may lose in all. The default is any number. */
  Bounds losses(int atMost);

  /**
   * How many messages duplicating links may duplicate in all. The default is any number on an
   * unordered link, whose messages then form a set, and one on FIFO links.
   */
  Bounds duplicates(int atMost);

  /** States where the condition is false are checked, and not searched beyond. */
  Bounds within(BooleanSupplier condition);

  /** Makes time part of the state, for a system that reads clocks. Passing a tick is a step. */
  Bounds time(Duration tick, Duration horizon);

  /**
   * Searches only the least value of each parameter from {@link World#vary}. The default is every
   * combination of their values.
   */
  Bounds leastVariedValues();

  /** Declares these nodes interchangeable. It is used when the search is asked for symmetry. */
  Bounds interchangeable(Addresses nodes);

  /** Makes a state in which nothing but a fault can happen a violation, unless it is finished. */
  Bounds noDeadlockUntil(BooleanSupplier finished);
}
