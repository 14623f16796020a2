package dev.orrery.internal.util.wire;

import dev.orrery.trace.Decoder.Significance;
import java.util.regex.Pattern;

/** Tells the routine messages and the setbacks of a protocol by a decoder's words for them. */
final class SignificanceRules {
  private final Pattern routine;
  private final Pattern setback;

  /** Takes two regular expressions, which must match from the start of the words. */
  SignificanceRules(String routine, String setback) {
    this.routine = Pattern.compile(routine);
    this.setback = Pattern.compile(setback);
  }

  Significance of(String words) {
    if (setback.matcher(words).lookingAt()) {
      return Significance.SETBACK;
    }
    return routine.matcher(words).lookingAt() ? Significance.ROUTINE : Significance.ORDINARY;
  }
}
