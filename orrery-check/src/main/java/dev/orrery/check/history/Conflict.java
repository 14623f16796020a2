package dev.orrery.check.history;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operations that cannot be ordered.
 *
 * @param suspects done operations that have no order, whichever others are put among them
 * @param scope those, and every other operation that could matter to them
 * @param why the reason in words, where it is known
 * @param minimal whether every suspect is known to be needed
 */
record Conflict<E>(List<Op<E>> suspects, List<Op<E>> scope, @Nullable String why, boolean minimal) {
  /** A conflict that is already as small as can be. */
  static <E> Conflict<E> exact(String why, List<Op<E>> suspects, List<Op<E>> bystanders) {
    List<Op<E>> scope = new ArrayList<>(suspects);
    scope.addAll(bystanders);
    return new Conflict<>(suspects, scope, why, true);
  }

  /** The same conflict among the operations that these were translated from. */
  <F> Conflict<F> among(List<Op<F>> originals) {
    return new Conflict<>(pick(suspects, originals), pick(scope, originals), why, minimal);
  }

  private static <F> List<Op<F>> pick(List<? extends Op<?>> wanted, List<Op<F>> originals) {
    BitSet indexes = new BitSet();
    wanted.forEach(op -> indexes.set(op.index()));
    return originals.stream().filter(op -> indexes.get(op.index())).toList();
  }
}
