package dev.orrery.internal.search.explore;

import java.util.Arrays;

/**
 * The fingerprints of the states seen so far, shared by all workers.
 *
 * <p>It is an extendible hash table: a page that fills up splits in two, and the rest stay as they
 * are. So it grows without pauses and leaves no garbage, which would double its resident size. A
 * lookup takes no lock. What it finds is true, since nothing is ever removed, and a miss is looked
 * up again under the page's lock.
 */
final class VisitedSet {
  /** Levels are kept modulo this. */
  static final int LEVELS = 1 << 16;

  private static final int SLOTS = 4096;
  private static final int FULL = SLOTS * 7 / 8;

  // A page is its count, the number of leading bits that its keys share, the keys, and four levels
  // to a word.
  private static final int COUNT = 0;
  private static final int BITS = 1;
  private static final int KEYS = 2;
  private static final int LEVEL_WORDS = KEYS + SLOTS;

  private final boolean keepsLevels;
  private final long[] scratch;
  private volatile long[][] directory;

  VisitedSet(boolean keepsLevels) {
    this.keepsLevels = keepsLevels;
    this.scratch = new long[LEVEL_WORDS + (keepsLevels ? SLOTS / 4 : 0)];
    this.directory = new long[][] {scratch.clone(), scratch.clone()};
    directory[0][BITS] = 1;
    directory[1][BITS] = 1;
  }

  /**
   * Starts to fetch the places of several fingerprints at once, so that their cache misses overlap.
   */
  long prefetch(long[] fingerprints, int count) {
    long[][] pages = directory;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += pages[indexOf(fingerprints[i], pages)][KEYS + ((int) fingerprints[i] & (SLOTS - 1))];
    }
    return sum;
  }

  boolean contains(long fingerprint) {
    long key = keyOf(fingerprint);
    long[] page = pageOf(key);
    return page[KEYS + slotOf(key, page)] == key;
  }

  /** Adds a fingerprint, and says whether it is new. */
  boolean add(long fingerprint, int level) {
    return !contains(fingerprint) && insert(keyOf(fingerprint), level);
  }

  /** The level at which a fingerprint was added, or -1. Nothing may be adding meanwhile. */
  int levelOf(long fingerprint) {
    long key = keyOf(fingerprint);
    long[] page = pageOf(key);
    int node = slotOf(key, page);
    return page[KEYS + node] == key ? level(page, node) : -1;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean insert(long key, int level) {
    while (true) {
      long[] page = pageOf(key);
      synchronized (page) {
        if (page == pageOf(key)) {
          if (page[KEYS + slotOf(key, page)] == key) {
            return false;
          }
          put(page, key, level);
          if (page[COUNT] > FULL) {
            split(page, key);
          }
          return true;
        }
      }
    }
  }

  private void put(long[] page, long key, int level) {
    int node = slotOf(key, page);
    page[KEYS + node] = key;
    page[COUNT]++;
    if (keepsLevels) {
      page[LEVEL_WORDS + node / 4] |= (long) (level % LEVELS) << (node % 4 * Short.SIZE);
    }
  }

  private int level(long[] page, int node) {
    return keepsLevels
        ? (int) (page[LEVEL_WORDS + node / 4] >>> (node % 4 * Short.SIZE)) & (LEVELS - 1)
        : 0;
  }

  private synchronized void split(long[] page, long member) {
    int bits = (int) page[BITS] + 1;
    long[] upper = new long[page.length];
    long[][] pages = directory;
    if (1 << bits > pages.length) {
      long[][] old = pages;
      pages = new long[2 * old.length][];
      Arrays.setAll(pages, i -> old[i / 2]);
    }
    System.arraycopy(page, 0, scratch, 0, page.length);
    Arrays.fill(page, 0);
    page[BITS] = bits;
    upper[BITS] = bits;
    for (int node = 0; node < SLOTS; node++) {
      long key = scratch[KEYS + node];
      if (key != 0) {
        put(key << (bits - 1) < 0 ? upper : page, key, level(scratch, node));
      }
    }
    int half = pages.length >> bits;
    int first = (indexOf(member, pages) & -(2 * half)) + half;
    // The lock makes a worker that finds the new page wait until all of it can be seen.
    synchronized (upper) {
      Arrays.fill(pages, first, first + half, upper);
      directory = pages;
    }
  }

  private long[] pageOf(long key) {
    long[][] pages = directory;
    return pages[indexOf(key, pages)];
  }

  private static int indexOf(long key, long[][] pages) {
    return (int) (key >>> (Long.numberOfLeadingZeros(pages.length) + 1));
  }

  /** The slot that holds a key, or else the empty one in which it belongs. */
  private static int slotOf(long key, long[] page) {
    int node = (int) key & (SLOTS - 1);
    for (long found = page[KEYS + node]; found != key && found != 0; found = page[KEYS + node]) {
      node = (node + 1) & (SLOTS - 1);
    }
    return node;
  }

  /** The key of a fingerprint, which is never zero, since that marks an empty slot. */
  private static long keyOf(long fingerprint) {
    return fingerprint == 0 ? 1 : fingerprint;
  }
}
