package dev.orrery.check.history;

import java.util.Arrays;

/** Immutable sets of small numbers, as arrays that never end in a zero word. */
final class Bits {
  private Bits() {}

  static boolean has(long[] bits, int bit) {
    return bit >> 6 < bits.length && (bits[bit >> 6] & 1L << bit) != 0;
  }

  static long[] flip(long[] bits, int bit) {
    long[] copy = Arrays.copyOf(bits, Math.max(bits.length, (bit >> 6) + 1));
    copy[bit >> 6] ^= 1L << bit;
    int length = copy.length;
    while (length > 0 && copy[length - 1] == 0) {
      length--;
    }
    return length == copy.length ? copy : Arrays.copyOf(copy, length);
  }

  static boolean isSubset(long[] part, long[] whole) {
    if (part.length > whole.length) {
      return false;
    }
    for (int i = part.length - 1; i >= 0; i--) {
      if ((part[i] & ~whole[i]) != 0) {
        return false;
      }
    }
    return true;
  }
}
