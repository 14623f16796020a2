package dev.orrery.internal.api;

/** Reads the settings of a builder of the public API. */
public final class Terms {
  private Terms() {}

  public static <T> T of(HasTerms<T> builder) {
    return builder.terms;
  }
}
