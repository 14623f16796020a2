package dev.orrery.suites.evaluate;

/**
 * The state of the workflow's intents and checkpoints at one moment: a mark for each declared step,
 * in their order.
 */
record Records(String intents, String checkpoints) {
  static final String INTENTS = "intents";
  static final String CHECKPOINTS = "checkpoints";

  /** No such file, or one that does not start with the step's key. */
  static final char ABSENT = '-';

  /** It can be read, and a power loss could take it. */
  static final char WRITTEN = 'w';

  static final char SYNCED = 's';

  /** It can be read on a real disk, where nobody outside can tell whether it is synced. */
  static final char PRESENT = 'p';

  Records {
    if (intents.length() != checkpoints.length()) {
      throw new IllegalArgumentException("each step has one mark of each kind");
    }
  }

  boolean hasCheckpoint(int step) {
    return checkpoints.charAt(step) != ABSENT;
  }

  boolean isOpen(int step) {
    return intents.charAt(step) != ABSENT && !hasCheckpoint(step);
  }

  static boolean isDurable(char mark) {
    return mark == SYNCED || mark == PRESENT;
  }
}
