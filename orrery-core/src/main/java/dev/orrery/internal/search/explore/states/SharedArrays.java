package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.util.values.StateFingerprint;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The arrays of bytes that nodes have from outside, through their factory or a static field. Such
 * an array may be a constant, so having it is no error; but no copy of a node gets its own, and a
 * write to it is refused.
 */
final class SharedArrays {
  /** Each array, and a copy of its first content. The map is replaced, and never changed. */
  private volatile IdentityHashMap<Object, byte[]> originals = new IdentityHashMap<>();

  Set<Object> arrays() {
    return originals.keySet();
  }

  /** Notes the arrays that two independent results of one step have in common. */
  void addCommon(Object first, Object second) {
    Set<Object> common = StateFingerprint.byteArrays(first);
    if (!common.isEmpty()) {
      common.retainAll(StateFingerprint.byteArrays(second));
      common.forEach(array -> add((byte[]) array));
    }
  }

  private synchronized void add(byte[] array) {
    IdentityHashMap<Object, byte[]> more = new IdentityHashMap<>(originals);
    more.putIfAbsent(array, array.clone());
    originals = more;
  }

  void verify() {
    originals.forEach(
        (array, content) -> {
          if (!Arrays.equals((byte[]) array, content)) {
            throw OutsideStateGuard.refusal("a byte[] that a node has from its factory");
          }
        });
  }
}
