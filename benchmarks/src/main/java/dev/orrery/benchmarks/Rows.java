package dev.orrery.benchmarks;

import java.util.Locale;

/** Prints a benchmark's figures as rows of the table in the docs. */
final class Rows {
  private Rows() {}

  @SuppressWarnings("AnnotateFormatMethod") // its annotation is not on the class path
  static void print(String what, String target, String format, Number... figures) {
    System.out.println(
        "| "
            + what
            + " | "
            + target
            + " | "
            + String.format(Locale.ROOT, format, (Object[]) figures)
            + " |");
  }
}
