package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.util.values.StateFingerprint;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An interned part of a state. It is immutable apart from its caches, and equal ones are the same
 * object.
 */
abstract class StateComponent {
  /**
   * Its number in the table. That depends on which worker came first, so it must never decide an
   * order.
   */
  int id;

  long fingerprint;

  /** How it looks under renamings, once symmetry has asked. */
  volatile @Nullable SymmetrySignature signature;

  /** What it becomes under each renaming that {@link SymmetryCheck} tries, once that has asked. */
  volatile int @Nullable [] images;

  /** Computes its fingerprint from those of the values that identify it. */
  abstract long fingerprint(ToLongFunction<Object> hashOf);

  /** Computes its fingerprint with no renaming. */
  long plainFingerprint() {
    return fingerprint(StateFingerprint::of);
  }
}
