package dev.orrery.internal.states;

import dev.orrery.internal.values.Fingerprint;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A part of a state. It is immutable, apart from what it remembers, and equal ones are the same
 * object.
 */
abstract class Item {
  /** Depends on which worker came first, so it must never decide an order. */
  int id;

  long print;

  /** How it looks under renamings, once symmetry has asked. */
  volatile @Nullable Likeness likeness;

  /** What it becomes under each renaming that {@link SymmetryCheck} tries, once that has asked. */
  volatile int @Nullable [] images;

  /** Its fingerprint, from those of the values that identify it. */
  abstract long fingerprint(ToLongFunction<Object> printOf);

  /** Its fingerprint as it is. */
  long plainFingerprint() {
    return fingerprint(Fingerprint::of);
  }
}
