package dev.orrery.examples.microraft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.ScenarioRun;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownBugsTest {
  @ParameterizedTest
  @CsvSource({
    "microraft-stale-pre-vote, 0.7, 0.9, " + RaftProperties.ELECTS,
    "microraft-snapshot-rejoin, 0.7, 0.9, " + RaftProperties.CONVERGES,
    "microraft-learner-read, 0.5, 0.7, " + RaftProperties.LINEARIZABLE
  })
  void failsOnTheBuggyReleaseAndPassesOnTheFixedOne(
      String name, String buggy, String fixed, String property) {
    Result before = ScenarioRun.run(scenario(name).with("version", buggy));
    assertThat(before.verdict()).as(before.text()).isEqualTo(Verdict.VIOLATED);
    assertThat(before.property()).isEqualTo(property);

    Result after = ScenarioRun.run(scenario(name).with("version", fixed));
    assertThat(after.verdict()).as(after.text()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "microraft-pre-vote-deadlock, " + RaftProperties.ELECTS,
    "microraft-snapshot-stall, " + RaftProperties.CONVERGES
  })
  void failsOnTheNewestReleaseUnlessPatched(String name, String property) {
    Result released = ScenarioRun.run(scenario(name));
    assertThat(released.property()).as(released.text()).isEqualTo(property);

    Result patched = ScenarioRun.run(scenario(name).with("patch", "all"));
    assertThat(patched.verdict()).as(patched.text()).isEqualTo(Verdict.PASSED);
  }

  /** Shows that these bugs are MicroRaft's own: this takes real threads and real seconds. */
  @ParameterizedTest
  @CsvSource({"PreVoteDeadlock", "SnapshotStall"})
  @Tag("long")
  void needsNoSimulator(String program) {
    Releases.loader("0.9", "stock").create(program, Runnable.class).run();
  }

  private static Subject scenario(String name) {
    return ServiceLoader.load(Catalog.class).stream()
        .flatMap(catalog -> catalog.get().scenarios().stream())
        .filter(item -> item.name().equals(name))
        .map(item -> Subject.of(name, item.definition()))
        .findFirst()
        .orElseThrow();
  }
}
