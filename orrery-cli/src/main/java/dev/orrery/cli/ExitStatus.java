package dev.orrery.cli;

import dev.orrery.Verdict;
import java.util.List;

/** The exit statuses, which are a contract. */
final class ExitStatus {
  static final int PASSED = 0;
  static final int VIOLATED = 1;
  static final int BAD_INPUT = 2;
  static final int INCONCLUSIVE = 3;
  static final int ERROR = 4;

  private static final List<Integer> GRAVEST_FIRST =
      List.of(ERROR, BAD_INPUT, VIOLATED, INCONCLUSIVE, PASSED);

  private ExitStatus() {}

  static int of(Verdict verdict) {
    return verdict.exitStatus();
  }

  /** The status of a command that has had both. */
  static int graver(int a, int b) {
    return GRAVEST_FIRST.indexOf(a) <= GRAVEST_FIRST.indexOf(b) ? a : b;
  }
}
