package dev.orrery.check.history;

/**
 * An operation that took effect or may have, in its model's own terms.
 *
 * @param index its place in the history
 * @param done whether it is known to have taken effect
 * @param ended {@link Long#MAX_VALUE} unless it is done
 */
record Op<E>(int index, E effect, boolean done, long invoked, long ended) {
  /** Whether this ended before the other began. */
  boolean precedes(Op<?> other) {
    return ended < other.invoked;
  }

  <F> Op<F> with(F other) {
    return new Op<>(index, other, done, invoked, ended);
  }
}
