package dev.orrery.internal.engine;

import java.util.Arrays;

/** The running hash after each step, kept to find where two runs part. It can be reused. */
public final class HashLog {
  /** The first million steps are enough to find a divergence, and keep memory bounded. */
  private static final int MAX_STEPS = 1 << 20;

  private int[] hashes = new int[1024];
  private int size;

  public void clear() {
    size = 0;
    hashes[0] = 0;
  }

  void put(long step, long hash) {
    if (step < MAX_STEPS) {
      if (step >= hashes.length) {
        hashes = Arrays.copyOf(hashes, hashes.length * 2);
      }
      hashes[(int) step] = (int) hash;
      size = (int) step + 1;
    }
  }

  /** The number of the first step that differs, or -1 if all those logged agree. */
  public int firstDifference(HashLog other) {
    return Arrays.mismatch(hashes, 0, size, other.hashes, 0, other.size);
  }
}
