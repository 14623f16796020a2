package dev.orrery.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.cases.threads.ThreadBugs;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@InHostJvm
class ThreadBugsTest {
  static List<String> names() {
    return ThreadBugs.names();
  }

  private static Simulation search(String name, boolean fixed, long seed, int runs) {
    Subject subject = Subject.of(name, world -> world.host("app", ThreadBugs.program(name, fixed)));
    return Simulation.of(subject).seed(seed).runs(runs).workers(1);
  }

  @ParameterizedTest
  @MethodSource("names")
  void eachBugIsFoundAndItsTwinPasses(String name) {
    Result broken = search(name, false, 1, 1_000).withoutShrinking().run();
    assertThat(broken.verdict()).as("%s", broken).isEqualTo(Verdict.VIOLATED);
    Result fixed = search(name, true, 1, 200).run();
    assertThat(fixed.verdict()).as("%s", fixed).isEqualTo(Verdict.PASSED);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("names")
  void eachIsFoundFromTenSeedsAndReplays(String name) {
    for (int seed = 1; seed <= 10; seed++) {
      assertThat(search(name, false, seed, 1_000).withoutShrinking().run().verdict())
          .isEqualTo(Verdict.VIOLATED);
    }
    Result shrunk = search(name, false, 1, 1_000).run();
    Subject subject = Subject.of(name, world -> world.host("app", ThreadBugs.program(name, false)));
    assertThat(Replay.strict(subject, shrunk.trace()).hash()).isEqualTo(shrunk.hash());
    assertThat(search(name, true, 2, 2_000).run().verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void aLostUpdateIsShownAsOnePreemption() {
    Result result = Cases.search(Cases.named("thread-bugs", "pattern=lost-update"), 1_000).run();
    String table = result.text().substring(result.text().indexOf("  threads of"));
    assertThat(table)
        .containsOnlyOnce("-- preempted before it writes balance --")
        .containsSubsequence(
            "reads Account.balance = 0",
            "reads Account.balance = 0",
            "writes Account.balance = 10",
            "writes Account.balance = 10");
  }

  @Test
  void twoStagesAmongAHundredThreadsShrinkToOnePreemption() {
    assertThat(
            search("two-stages-among-many", false, 1, 1_000).run().trace().outcome().interleaving())
        .filteredOn(action -> action.kind().equals("preempted"))
        .hasSize(1);
  }

  @Test
  void aLostUpdateShrinksToOnePreemptionAndFitsOnAScreen() {
    for (int seed = 1; seed <= 10; seed++) {
      Result result = search("lost-update", false, seed, 1_000).run();
      assertThat(result.trace().outcome().interleaving())
          .as("%s", result)
          .filteredOn(action -> action.kind().equals("preempted"))
          .hasSize(1);
      assertThat(result.text().lines()).hasSizeLessThan(24);
      assertThat(result.text())
          .contains(
              "reads Account.balance = 0", "writes Account.balance = 10", "AtomicityBugs.java:");
    }
  }
}
