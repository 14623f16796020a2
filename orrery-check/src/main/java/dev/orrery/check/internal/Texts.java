package dev.orrery.check.internal;

/** Keeps values in messages to a length that can be read. */
public final class Texts {
  private static final int LONGEST = 160;

  private Texts() {}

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
