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
  ERROR
}
