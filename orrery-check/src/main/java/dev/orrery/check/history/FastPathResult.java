package dev.orrery.check.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a fast path that applied.
 *
 * @param conflict null if the operations are linearizable
 */
record FastPathResult<E>(@Nullable Conflict<E> conflict) {
  <F> FastPathResult<F> among(List<Op<F>> originals) {
    return new FastPathResult<F>(conflict == null ? null : conflict.among(originals));
  }
}
