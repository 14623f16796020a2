package dev.orrery.protocols;

import dev.orrery.Disk;

/**
 * Counts a node's starts. The count is the name of an empty file: a rename is atomic, needs no
 * space, and has no content to tear.
 */
final class LifeCounter {
  private static final String DIRECTORY = "lives";

  private LifeCounter() {}

  /** Durably takes the next number, from 1. */
  static int next(Disk disk, String layer) {
    String prefix = layer + "-";
    int last = 0;
    for (String name : disk.list(DIRECTORY)) {
      if (name.startsWith(prefix)) {
        last = Math.max(last, Integer.parseInt(name.substring(prefix.length())));
      }
    }
    String stem = DIRECTORY + "/" + prefix;
    if (last == 0) {
      disk.write(stem + 1, new byte[0]);
    } else {
      disk.rename(stem + last, stem + (last + 1));
    }
    disk.syncDirectory(DIRECTORY);
    disk.syncDirectory("");
    return last + 1;
  }
}
