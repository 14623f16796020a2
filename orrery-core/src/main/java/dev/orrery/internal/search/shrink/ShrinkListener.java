package dev.orrery.internal.search.shrink;

import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.spi.Failure;
import org.jspecify.annotations.Nullable;

/** Hears of the failing runs that a shrinker meets, so that none is lost if it is cut short. */
public interface ShrinkListener {
  /** Hears nothing. */
  ShrinkListener NONE = (failure, plan, steps) -> {};

  /**
   * Takes a smaller run with the failure that is being shrunk, or any run with another.
   *
   * @param plan null for a run that was made step by step
   */
  void met(Failure failure, @Nullable Plan plan, long steps);
}
