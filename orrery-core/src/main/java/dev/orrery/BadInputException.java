package dev.orrery;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Something the user gave cannot be used. The message names the place and the cause. */
public final class BadInputException extends RuntimeException {
  private static final int LONGEST_MESSAGE = 2000;

  /** Creates one with a message that is complete without a stack trace. */
  public BadInputException(String message) {
    super(shortened(message));
  }

  /** Creates one that keeps the underlying failure. */
  public BadInputException(String message, Throwable cause) {
    super(shortened(message), cause);
  }

  /** Reports an unknown name together with the known names nearest to it. */
  public static BadInputException unknown(String what, String name, Collection<String> known) {
    return new BadInputException("unknown " + what + " '" + name + "'; " + hint(name, known));
  }

  /**
   * A message quotes input, which can be of any length. The place is at its start, the cause at its
   * end.
   */
  private static String shortened(String message) {
    if (message.length() <= LONGEST_MESSAGE) {
      return message;
    }
    int kept = LONGEST_MESSAGE / 4;
    return message.substring(0, kept) + " ... " + message.substring(message.length() - kept);
  }

  private static String hint(String name, Collection<String> known) {
    if (known.isEmpty()) {
      return "there are none";
    }
    int tolerance = Math.max(2, name.length() / 3);
    List<String> near =
        known.stream()
            .filter(other -> other.contains(name) || distance(name, other) <= tolerance)
            .sorted(Comparator.comparingInt((String other) -> distance(name, other)))
            .limit(5)
            .toList();
    return near.isEmpty()
        ? "known: " + String.join(", ", new TreeSet<>(known))
        : "did you mean " + String.join(" or ", near) + "?";
  }

  /** The edit distance between two names. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
