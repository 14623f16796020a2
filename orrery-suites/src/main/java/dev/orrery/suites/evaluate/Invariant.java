package dev.orrery.suites.evaluate;

/**
 * The invariants that must hold in every run. Where several break, the first here names the
 * violation.
 */
enum Invariant {
  NO_RERUN("no checkpointed step runs again"),
  NO_EFFECT_TWICE("no effect twice"),
  INTENT_FIRST("a durable intent before each effect"),
  SYNCED_CHECKPOINT("a checkpoint is synced before it is relied on"),
  AS_DECLARED("steps run as the scenario declares"),
  STEPS_COMPLETE("the expected steps complete"),
  EXPECTED_END("the run ends as the scenario expects");

  final String words;

  Invariant(String words) {
    this.words = words;
  }
}
