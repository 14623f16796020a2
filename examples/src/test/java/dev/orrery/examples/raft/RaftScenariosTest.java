package dev.orrery.examples.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.examples.raft.scenarios.RaftCatalog;
import dev.orrery.run.Catalog.Item;
import dev.orrery.run.ScenarioRun;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RaftScenariosTest {
  static Stream<String> names() {
    return RaftCatalog.stories().stream().map(Item::name);
  }

  static Subject scenario(String name) {
    Item item =
        RaftCatalog.stories().stream().filter(i -> i.name().equals(name)).findFirst().orElseThrow();
    return Subject.of(name, item.definition());
  }

  @ParameterizedTest
  @MethodSource("names")
  void passes(String name) {
    Result result = ScenarioRun.run(scenario(name));
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "double-vote, raft-late-vote-request, one leader per term",
    "over-commit, raft-late-nack, committed entries never change",
    "old-term-commit, raft-figure-8, leader completeness",
    "unsynced-vote, raft-vote-survives, one leader per term",
    "newest-config-only, raft-old-majority, leader completeness",
    "stuck-follower, raft-dropped-tail, [n1] catch up with n0"
  })
  void aPlantedBugFailsItsScenario(String bug, String name, String property) {
    Result result = ScenarioRun.run(scenario(name).with("bug", bug));
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.property()).isEqualTo(property);
  }
}
