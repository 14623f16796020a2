package dev.orrery.check.internal;

import dev.orrery.evidence.History;
import java.util.List;
import java.util.Set;

/** Keeps values in messages to a length that can be read. */
public final class Texts {
  private static final int LONGEST = 160;

  private Texts() {}

  /** An operation as in {@code write 1} or {@code read -> 2}. */
  public static String operation(History.Entry entry) {
    if (entry.function().equals("txn") && entry.result() instanceof List<?> accesses) {
      // The result repeats the argument, with the values read filled in.
      return "txn " + Values.text(accesses);
    }
    boolean returns =
        entry.ending() == History.Ending.DONE
            && (entry.result() != null
                || Set.of("read", "get", "dequeue").contains(entry.function()));
    return entry.function()
        + (entry.value() == null ? "" : " " + Values.text(entry.value()))
        + (returns ? " -> " + Values.text(entry.result()) : "");
  }

  /** The text, without its middle if it is long. */
  public static String shortened(String text) {
    return shortened(text, LONGEST);
  }

  /** The text, without its middle if it is longer than a limit. */
  public static String shortened(String text, int longest) {
    int half = longest / 2;
    return text.length() <= longest
        ? text
        : text.substring(0, half) + " ... " + text.substring(text.length() - half);
  }
}
