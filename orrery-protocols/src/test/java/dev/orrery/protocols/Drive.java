package dev.orrery.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;

/** Runs systems for the tests. */
final class Drive {
  private Drive() {}

  static Result simulation(long runs, SystemDefinition system) {
    return Simulation.of(Subject.of("test", system)).seed(1).runs(runs).workers(1).run();
  }

  static void assertScenarioPasses(SystemDefinition system) {
    assertPasses(ScenarioRun.run(Subject.of("test", system)));
  }

  static void assertPasses(Result result) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.text()).doesNotContain("never reached", "NEVER");
  }
}
