package dev.orrery.check.history;

/** Searches sorted positions. */
final class Sorted {
  private Sorted() {}

  /** How many of the first {@code size} values are below a limit. */
  static int countBelow(long[] sorted, int size, long limit) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
