package dev.orrery.suites.evaluate;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The point at which a run was crashed.
 *
 * @param label its name in a bundle, as orrery-suites/evaluate.md describes
 * @param range how many crash points, or pairs of them, share the run
 * @param counted whether they count here. A point counts with its one plain crash, and not again
 *     with the power losses there.
 */
record CrashCase(String label, long range, boolean counted) {
  static final CrashCase NONE = new CrashCase("none", 1, false);
  static final CrashCase HANG = new CrashCase("hang", 1, false);

  private static final Pattern RANGE = Pattern.compile("([0-9]+)-([0-9]+)");

  /** The kill of a real process, at a point of this kind and a step of this key. */
  static CrashCase kill(String kind, String key) {
    return new CrashCase(kind + ":" + key, 1, true);
  }

  /** A simulated crash at these points. Any disk but 0 is one that a power loss leaves. */
  static CrashCase simulated(long first, long last, int disk) {
    String points = first == last ? Long.toString(first) : first + "-" + last;
    return new CrashCase(
        disk == 0 ? "c" + points : "p" + points + "." + disk, last - first + 1, disk == 0);
  }

  /** This crash, and a second in the recovery from it. */
  CrashCase then(CrashCase second) {
    return new CrashCase(label + "+" + second.label, range * second.range, second.counted);
  }

  /** Reads a label that is stored in a bundle. */
  static CrashCase read(String label) {
    if (label.contains(":")) {
      return new CrashCase(label, 1, true);
    }
    long range = 1;
    for (Matcher points = RANGE.matcher(label); points.find(); ) {
      range *= Long.parseLong(points.group(2)) - Long.parseLong(points.group(1)) + 1;
    }
    return new CrashCase(label, range, label.startsWith("c", label.lastIndexOf('+') + 1));
  }

  long points() {
    return counted ? range : 0;
  }
}
