package dev.orrery.junit.internal;

import dev.orrery.Subject;
import dev.orrery.internal.runs.Systems;
import dev.orrery.internal.spi.TestFinder;
import java.util.List;
import java.util.Optional;

/**
 * A test that takes no world, as a system of one host.
 *
 * @param id its unique id in JUnit
 */
public record OrdinaryTest(String id, Subject subject, String label) implements TestFinder.Test {
  /** An assumption may depend on the schedule, so one run is too few to go by. */
  private static final int RUNS_TO_SKIP = 10;

  @Override
  public Optional<String> whySkipped() {
    String reason = "";
    for (int seed = 1; seed <= RUNS_TO_SKIP; seed++) {
      Systems.Trial trial = Systems.trial(subject, seed);
      List<TestMain.Ended> ends = TestClass.emitted(trial.events(), TestMain.Ended.class);
      if (trial.failure() != null || ends.isEmpty() || ends.get(0).skipped().isEmpty()) {
        return Optional.empty();
      }
      reason = ends.get(0).skipped();
    }
    return Optional.of(reason);
  }
}
