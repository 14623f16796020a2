package dev.orrery.examples.workflow;

import java.util.Locale;

/** A mistake that can be planted in the engine. */
enum Bug {
  NONE,
  /** Finds an open intent, and sends the effect again. */
  RESEND,
  /** Writes the intent just after the effect has left. */
  EFFECT_BEFORE_INTENT,
  /** Never syncs a checkpoint. */
  UNSYNCED_CHECKPOINT,
  /** Ignores the checkpoints of steps that have no effect. */
  RERUN_STEP,
  /** Halts whenever it finds the work of an earlier life, with an open intent or without. */
  FAKE_HALT,
  /** Halts when it should, and reports success. */
  HALT_EXIT_ZERO,
  /** Finds an open intent, sends the effect again, and then halts. */
  HALT_AFTER_DUPLICATE,
  /** Writes the checkpoint of an effect as soon as it has asked for it. */
  EARLY_CHECKPOINT,
  /** Looks at the time only when no step is running. */
  OVERRUN;

  static Bug named(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
