package dev.orrery;

import dev.orrery.internal.api.EditDistance;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/** Thrown when input from the user cannot be used. The message names the place and the cause. */
public class BadInputException extends RuntimeException {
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
            .filter(other -> other.contains(name) || EditDistance.between(name, other) <= tolerance)
            .sorted(Comparator.comparingInt((String other) -> EditDistance.between(name, other)))
            .limit(5)
            .toList();
    return near.isEmpty()
        ? "known: " + String.join(", ", new TreeSet<>(known))
        : "did you mean " + String.join(" or ", near) + "?";
  }
}
