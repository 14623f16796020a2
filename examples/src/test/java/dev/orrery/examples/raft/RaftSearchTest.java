package dev.orrery.examples.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RaftSearchTest {
  private static final Subject RAFT = Subject.of("raft", new Raft());

  private static void passes(long runs) {
    Result result = Simulation.of(RAFT).seed(1).runs(runs).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.figures().get("reached")).hasSize(4).allMatch(count -> count.asLong() > 0);
  }

  @Test
  void theCorrectRaftPassesAndReachesEveryMilestone() {
    passes(200);
  }

  @Test
  @Tag("long")
  void theCorrectRaftPassesALongCampaign() {
    passes(200_000);
  }

  @Test
  void findsAFollowerThatNeverCatchesUp() {
    Result result =
        Simulation.of(RAFT.with("bug", "stuck-follower"))
            .seed(1)
            .runs(5000)
            .withoutShrinking()
            .run();
    assertThat(result.property()).isEqualTo(Raft.PROGRESS);
  }

  @Test
  void findsAndShrinksAShallowBug() {
    assertThat(foundAndShrunk("newest-config-only", 1)).isTrue();
  }

  @Test
  void anExportedCounterexampleFailsWithItsBugAndNotWithout() {
    Subject exported = Subject.of("forgotten-vote", new ForgottenVote());
    assertThat(ScenarioRun.run(exported).property()).isEqualTo("one leader per term");
    assertThat(ScenarioRun.run(exported.with("bug", "none")).verdict()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @Tag("long")
  @ValueSource(
      strings = {
        "double-vote",
        "over-commit",
        "old-term-commit",
        "unsynced-vote",
        "newest-config-only"
      })
  void findsAndShrinksEachBugFromNineSeedsOfTen(String bug) {
    assertThat(LongStream.rangeClosed(1, 10).filter(seed -> foundAndShrunk(bug, seed)))
        .hasSizeGreaterThanOrEqualTo(9);
  }

  private static boolean foundAndShrunk(String bug, long seed) {
    Result result = Simulation.of(RAFT.with("bug", bug)).seed(seed).runs(25_000).run();
    return Stream.of(Safety.values())
            .anyMatch(safety -> safety.property().equals(result.property()))
        && result.figure("steps") <= 60;
  }

  @Test
  void everyOrderOfASmallClusterIsSafe() {
    Result result = Exploration.of(Subject.of("raft", new Raft()).with("size", "small")).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.figure("states")).isEqualTo(93_602);
  }
}
