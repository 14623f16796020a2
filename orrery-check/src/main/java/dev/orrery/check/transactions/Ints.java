package dev.orrery.check.transactions;

import java.util.Arrays;

/** A growing list of ints. Histories have millions of accesses, which boxing would make slow. */
final class Ints {
  static final int NONE = -1;

  private int[] items;
  private int size;

  Ints() {
    this(8);
  }

  Ints(int capacity) {
    items = new int[Math.max(capacity, 8)];
  }

  /** An array in which every place holds {@link #NONE}. */
  static int[] none(int length) {
    int[] array = new int[length];
    Arrays.fill(array, NONE);
    return array;
  }

  void add(int item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, size + size / 2);
    }
    items[size++] = item;
  }

  int get(int index) {
    return items[index];
  }

  int removeLast() {
    return items[--size];
  }

  int last() {
    return items[size - 1];
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void clear() {
    size = 0;
  }

  int[] toArray() {
    return Arrays.copyOf(items, size);
  }
}
