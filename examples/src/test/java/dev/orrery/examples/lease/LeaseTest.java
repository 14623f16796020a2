package dev.orrery.examples.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private static final Subject LEASE = Subject.of("lease", Lease::define);

  @Test
  void anExhaustiveSearchFindsTwoHolders() {
    Result result = Exploration.of(LEASE).run();
    assertThat(result.property()).isEqualTo("at most one holder");
    assertThat(Replay.strict(LEASE, result.trace()).hash()).isEqualTo(result.hash());
  }

  @Test
  void theMonotonicClockMendsIt() {
    Subject mended = LEASE.with("clock", "monotonic");
    assertThat(Exploration.of(mended).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Simulation.of(mended).seed(1).run().verdict()).isEqualTo(Verdict.PASSED);
  }
}
