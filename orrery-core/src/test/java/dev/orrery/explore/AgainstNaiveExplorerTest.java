package dev.orrery.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;

class AgainstNaiveExplorerTest {
  @Property(tries = 120, seed = "4", shrinking = ShrinkingMode.OFF)
  void statesAndVerdictsAgreeOnTwoNodes(@ForAll long seed) {
    compare(TableSystem.of(seed, 2));
  }

  @Tag("long")
  @Property(tries = 300, seed = "5", shrinking = ShrinkingMode.OFF)
  void statesAndVerdictsAgreeOnThreeNodes(@ForAll long seed) {
    compare(TableSystem.of(seed, 3));
  }

  private static void compare(TableSystem table) {
    long seed = table.seed();
    NaiveExplorer naive = new NaiveExplorer(table);
    Subject subject = Subject.of("table", table::define);
    Exploration exploration = Exploration.of(subject).workers(1 + (int) (seed & 1));
    Result result = ((seed & 2) == 0 ? exploration : exploration.depthFirst()).run();

    if (naive.broken().isEmpty()) {
      assertThat(result.verdict())
          .as("%s%n%s", table, result)
          .isEqualTo(naive.testsSomething() ? Verdict.PASSED : Verdict.INCONCLUSIVE);
      assertThat(result.figure("states")).as("%s", table).isEqualTo(naive.states());
      if (naive.cutOff() > 0) {
        assertThat(result.figure("cutOff")).as("%s", table).isEqualTo(naive.cutOff());
      }
    } else {
      assertThat(result.verdict()).as("%s%n%s", table, result).isEqualTo(Verdict.VIOLATED);
      assertThat(naive.broken()).contains(result.property());
      Result again = Replay.strict(subject, result.trace());
      assertThat(again.property())
          .as("%s%n%s%n%s", table, result, again)
          .isEqualTo(result.property());
      assertThat(again.hash()).isEqualTo(result.hash());
    }
    Statistics.label("kinds")
        .collect(table.goal() + " " + result.verdict())
        .coverage(
            seen ->
                Stream.of("ALWAYS", "NO_DEADLOCK", "EVENTUALLY", "LEADS_TO")
                    .forEach(
                        goal -> {
                          seen.check(goal + " PASSED").count(count -> count > 0);
                          seen.check(goal + " VIOLATED").count(count -> count > 0);
                        }));
  }
}
