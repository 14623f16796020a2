package dev.orrery;

import dev.orrery.trace.Step;
import java.time.Duration;

/**
 * The steps of an exported counterexample; see {@link Script#story()}. Each call takes its step at
 * once, or skips it if it is no longer possible.
 */
public interface Story {
  /** Lets any message take this long, whatever its link's latency. */
  Story allowingDelay(Duration delay);

  /** Takes the steps in their order, and lets nothing fall due unasked. */
  Story untimed();

  /** Sets the time of the following steps, in nanoseconds from the start of the run. */
  Story at(long nanos);

  /** Fixes the outcomes of the random choices in the next step. */
  Story drawing(long... draws);

  /** Takes a step. */
  void take(Step step);

  /** Finishes under a fair schedule with no more faults, and judges every property. */
  void finish();
}
