package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import java.util.ArrayList;
import java.util.List;

/**
 * Numbers distinct objects from 0, in the order in which they are met. Unlike a map it makes no
 * object for each, so a million keys give the collector nothing to copy.
 */
final class Numbering {
  private final List<Object> objects = new ArrayList<>();
  private final Ints hashes = new Ints();
  private int[] table = Ints.none(16);

  int numberOf(Object object) {
    int hash = object.hashCode() * 0x9E3779B9;
    int slot = home(hash);
    for (; table[slot] != NONE; slot = next(slot)) {
      if (hashes.get(table[slot]) == hash && objects.get(table[slot]).equals(object)) {
        return table[slot];
      }
    }
    table[slot] = objects.size();
    objects.add(object);
    hashes.add(hash);
    if (2 * size() > table.length) {
      grow();
    }
    return size() - 1;
  }

  private void grow() {
    table = Ints.none(4 * table.length);
    for (int number = 0; number < size(); number++) {
      int slot = home(hashes.get(number));
      while (table[slot] != NONE) {
        slot = next(slot);
      }
      table[slot] = number;
    }
  }

  private int home(int hash) {
    return hash >>> Integer.numberOfLeadingZeros(table.length - 1);
  }

  private int next(int slot) {
    return (slot + 1) & (table.length - 1);
  }

  Object get(int number) {
    return objects.get(number);
  }

  int size() {
    return objects.size();
  }
}
