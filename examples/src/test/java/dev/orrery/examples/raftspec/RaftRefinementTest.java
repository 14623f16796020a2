package dev.orrery.examples.raftspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.check.trace.EventLog;
import dev.orrery.evidence.Finding;
import dev.orrery.examples.Corpus;
import dev.orrery.examples.raft.Raft;
import dev.orrery.examples.raft.ccf.CcfScript;
import dev.orrery.examples.raft.scenarios.RaftCatalog;
import dev.orrery.run.Catalog;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RaftRefinementTest {
  private static final Subject VALIDATED =
      Subject.of("raft-validated", RaftSpecCatalog.validated(new Raft()));

  /** Goes through the trace's JSON, as the command line does. */
  private static Finding validate(Result result) {
    return RaftRefinement.CHECK.check(EventLog.of(result.trace()));
  }

  private static void assertFollowsTheSpec(Subject scenario) {
    Finding finding = validate(ScenarioRun.run(scenario));
    assertThat(finding.kind())
        .as("%s: %s", scenario, finding.reason())
        .isEqualTo(Finding.Kind.PASSED);
  }

  @Test
  void everyScenarioFollowsTheSpec() {
    assertThat(RaftCatalog.stories())
        .hasSizeGreaterThan(20)
        .allSatisfy(story -> assertFollowsTheSpec(Subject.of(story.name(), story.definition())));
  }

  @Test
  void everyScenarioOfCcfFollowsTheSpec() throws IOException {
    assertThat(Corpus.files("ccf/scenarios"))
        .hasSizeGreaterThanOrEqualTo(30)
        .allSatisfy(
            file ->
                assertFollowsTheSpec(
                    Subject.of("ccf-script", new CcfScript()).with("file", file.toString())));
  }

  @Test
  void randomRunsFollowTheSpec() {
    assertRandomRunsFollowTheSpec(100);
  }

  @Test
  @Tag("long")
  void aThousandRandomRunsFollowTheSpec() {
    assertRandomRunsFollowTheSpec(1_000);
  }

  private static void assertRandomRunsFollowTheSpec(long runs) {
    Result result = Simulation.of(VALIDATED).seed(1).runs(runs).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "double-vote, raft-late-vote-request, vote differs",
    "over-commit, raft-late-nack, does not allow Commit",
    "old-term-commit, raft-figure-8, does not allow Commit",
    "unsynced-vote, raft-vote-survives, vote differs",
    "newest-config-only, raft-old-majority, does not allow"
  })
  void aPlantedBugIsRejectedInItsScenario(String bug, String name, String why) {
    Catalog.Item story =
        RaftCatalog.stories().stream()
            .filter(item -> item.name().equals(name))
            .findFirst()
            .orElseThrow();
    Result broken = ScenarioRun.run(Subject.of(name, story.definition()).with("bug", bug));
    assertThat(assertRejectedInTime(broken).reason()).contains(why);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "double-vote",
        "over-commit",
        "old-term-commit",
        "unsynced-vote",
        "newest-config-only"
      })
  void aPlantedBugIsRejectedInRandomRuns(String bug) {
    Subject planted = Subject.of("raft", new Raft()).with("bug", bug);
    assertRejectedInTime(Simulation.of(planted).seed(1).runs(2_000_000).withoutShrinking().run());
  }

  private static Finding assertRejectedInTime(Result broken) {
    assertThat(broken.verdict()).as(broken.text()).isEqualTo(Verdict.VIOLATED);
    Finding finding = validate(broken);
    assertThat(finding.kind()).as(broken.text()).isEqualTo(Finding.Kind.VIOLATED);
    assertThat(finding.detail().at("/event/step").asLong()).isBetween(1L, broken.trace().steps());
    return finding;
  }
}
