package dev.orrery.internal.search.explore;

import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.sweep.Baseline;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Looks for the real clock, and for state that is kept between runs, by making one audited run
 * twice. An exploration would not see them, since it runs a handler only once for each state and
 * input.
 */
final class HiddenInputCheck {
  /** A system that is meant for exploring may be bounded by nothing that a simulation heeds. */
  private static final long MOST_STEPS = 2_000;

  private HiddenInputCheck() {}

  /**
   * Refuses a system in which something from outside enters a run. Any other failure is ignored:
   * the run may have left the bounds, and inside them the search will meet it.
   */
  static void require(Subject subject) {
    SystemDefinition brief =
        world -> {
          // A limit on steps would not hold in the healed phase.
          AtomicLong steps = new AtomicLong();
          world.always(DeterminismCheck.CUT_OFF, () -> steps.incrementAndGet() < MOST_STEPS);
          subject.definition().define(world);
        };
    Optional<Failure> failure;
    try {
      failure =
          Baseline.of(new Subject(subject.name(), brief, subject.parameters()), 0)
              .confirmWatched(List.of())
              .map(FailingRun::failure);
    } catch (RuntimeException | AssertionError e) {
      return;
    }
    if (failure.filter(DeterminismCheck::isOutsideInfluence).isPresent()) {
      throw new RefusedException(failure.get().reason());
    }
  }
}
