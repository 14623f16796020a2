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
import java.util.stream.Stream;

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

  static SystemDefinition host(Program.Main main) {
    return host(Program.of(main));
  }

  static SystemDefinition host(Program program) {
    return world -> world.host("a", program);
  }

  /** Runs each in a thread of its own, and waits for all. */
  static void together(Program.Main... bodies) throws InterruptedException {
    for (Thread thread : Stream.of(bodies).map(Runs::start).toList()) {
      thread.join();
    }
  }

  static Thread start(Program.Main body) {
    return Thread.ofPlatform()
        .start(
            () -> {
              try {
                body.run();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            });
  }

  static void check(String property, boolean holds) {
    ThisHost.get().always(property, holds);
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
