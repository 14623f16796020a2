package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;

/** Short ways to run a system in a test. */
final class Runs {
  private Runs() {}

  static Simulation of(SystemDefinition system, int runs) {
    return Simulation.of(Subject.of("test", system)).seed(1).runs(runs).workers(1);
  }

  static Result passes(SystemDefinition system, int runs) {
    return expect(Verdict.PASSED, of(system, runs).withoutShrinking().run());
  }

  static Result breaks(SystemDefinition system, int runs) {
    return expect(Verdict.VIOLATED, of(system, runs).run());
  }

  static Result finds(SystemDefinition system, int runs) {
    return expect(Verdict.VIOLATED, of(system, runs).withoutShrinking().run());
  }

  static Result errs(Program.Main main) {
    return expect(Verdict.ERROR, of(world -> world.host("a", main), 1).run());
  }

  static Result plays(SystemDefinition scenario) {
    return expect(Verdict.PASSED, ScenarioRun.run(Subject.of("test", scenario)));
  }

  static void publish(String key, Object value) {
    ThisHost.get().publish(key, value);
  }

  static void idle() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  private static Result expect(Verdict verdict, Result result) {
    assertThat(result.verdict()).as("%s", result).isEqualTo(verdict);
    return result;
  }
}
