package dev.orrery.check.trace;

import java.util.List;

/** The reason why a claim does not hold from one state. */
sealed interface Mismatch {
  /** A part of the state that is not as it was logged. */
  record Difference(String field, String logged, String spec) {}

  /** The spec's state, as text, at the point where the claim failed. */
  String state();

  /** Lower for a mismatch that came nearer to holding, and so tells more. */
  int distance();

  /** The actions were possible, and led to a state that is not the one logged. */
  record Fields(List<Difference> differences, String state) implements Mismatch {
    @Override
    public int distance() {
      return differences.size();
    }
  }

  /** The action is possible, and leads to a state that breaks a condition of the spec. */
  record Breaks(String action, String condition, String state) implements Mismatch {
    @Override
    public int distance() {
      return 0;
    }
  }

  /** None of these actions is enabled. */
  record Disabled(List<String> actions, String state) implements Mismatch {
    @Override
    public int distance() {
      return Integer.MAX_VALUE;
    }
  }

  /** Nothing says what events of this type mean. */
  record NoRule(String state) implements Mismatch {
    @Override
    public int distance() {
      return Integer.MAX_VALUE;
    }
  }
}
