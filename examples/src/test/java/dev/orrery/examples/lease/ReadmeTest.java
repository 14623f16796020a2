package dev.orrery.examples.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

/** {@link LeaseTest} fails on purpose, so the build leaves it out and runs it from here. */
class ReadmeTest {
  private static final Subject LEASE = Subject.of("lease", Lease::define);

  @Test
  void theReadmeShowsWhatItsTestPrints() throws IOException {
    Throwable failure =
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectClass(LeaseTest.class))
            .configurationParameter("orrery.seed", "1")
            .execute()
            .testEvents()
            .failed()
            .list()
            .get(0)
            .getRequiredPayload(TestExecutionResult.class)
            .getThrowable()
            .orElseThrow();
    assertThat(Files.readString(Path.of("../README.md"))).contains(failure.getMessage().strip());
  }

  @Test
  void anExhaustiveSearchFindsTheSameBug() throws IOException {
    Result result = Exploration.of(LEASE).run();
    assertThat(result.property()).isEqualTo("at most one holder");
    assertThat(Files.readString(Path.of("../docs/explore.md"))).contains(result.text());
    assertThat(Replay.strict(LEASE, result.trace()).hash()).isEqualTo(result.hash());
  }

  @Test
  void theMonotonicClockMendsIt() {
    Subject mended = LEASE.with("clock", "monotonic");
    assertThat(Exploration.of(mended).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Simulation.of(mended).seed(1).run().verdict()).isEqualTo(Verdict.PASSED);
  }
}
