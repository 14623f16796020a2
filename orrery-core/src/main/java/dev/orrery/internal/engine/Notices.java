package dev.orrery.internal.engine;

import java.util.Collection;
import java.util.Comparator;

/**
 * What is noticed in runs. Notices with one first line are the same, and the fullest stands for
 * all.
 */
public final class Notices {
  private static final Comparator<String> FULLEST_FIRST =
      Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder());

  private Notices() {}

  /** The one among some notices that is the same as another, or else that other. */
  public static String sameAs(String notice, Collection<String> known) {
    String first = firstLine(notice);
    return known.stream().filter(other -> firstLine(other).equals(first)).findAny().orElse(notice);
  }

  public static String fuller(String one, String other) {
    return FULLEST_FIRST.compare(one, other) <= 0 ? one : other;
  }

  public static String firstLine(String notice) {
    int end = notice.indexOf('\n');
    return end < 0 ? notice : notice.substring(0, end);
  }
}
