package dev.orrery;

/** The answer of a search or a check. Only {@link #PASSED} makes a test green. */
public enum Verdict {
  /** Nothing broke in what was covered. */
  PASSED,
  /** A property broke. */
  VIOLATED,
  /** There is no answer: the search was cut short, or there was nothing to check. */
  INCONCLUSIVE,
  /** The harness broke, or the system is not deterministic. */
  ERROR;

  /** The status with which a command that reaches this verdict exits. Bad input has 2. */
  public int exitStatus() {
    return switch (this) {
      case PASSED -> 0;
      case VIOLATED -> 1;
      case INCONCLUSIVE -> 3;
      case ERROR -> 4;
    };
  }
}
