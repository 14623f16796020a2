package dev.orrery.internal.api;

import java.util.stream.IntStream;

/** The edit distance of two names, for telling which one was meant. */
public final class EditDistance {
  private EditDistance() {}

  /**
   * The fewest insertions, deletions, replacements and swaps of neighbours from one to the other.
   */
  public static int between(String a, String b) {
    int[] older = new int[b.length() + 1];
    int[] previous = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int[] row = new int[b.length() + 1];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(replace, Math.min(previous[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          row[j] = Math.min(row[j], older[j - 2] + 1);
        }
      }
      older = previous;
      previous = row;
    }
    return previous[b.length()];
  }
}
