package dev.orrery.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.Simulation;

/** Short ways to run a case study by its name. */
final class Cases {
  private Cases() {}

  /** The subject, with parameters written as {@code key=value}. */
  static Subject named(String name, String... settings) {
    Subject subject = Subject.of(name, Catalog.find(name));
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      subject = subject.with(parts[0], parts[1]);
    }
    return subject;
  }

  static Simulation search(Subject subject, int runs) {
    return Simulation.of(subject).seed(1).runs(runs).workers(1);
  }

  static Result passed(Result result) {
    assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.PASSED);
    return result;
  }

  static Result broke(String property, Result result) {
    assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.VIOLATED);
    assertThat(result.property()).as("%s", result).isEqualTo(property);
    return result;
  }
}
