package dev.orrery.examples.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.examples.raft.scenarios.RaftCatalog;
import dev.orrery.run.Catalog.Item;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Transcript;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  @ValueSource(strings = {"raft-first-election", "raft-figure-8", "raft-leader-retires"})
  void matchesItsTranscript(String name) {
    Path golden = Path.of("src/test/transcripts", name + ".txt");
    Result run = ScenarioRun.run(scenario(name));
    Result result =
        Boolean.getBoolean("orrery.update")
            ? Transcript.update(run, golden)
            : Transcript.check(run, golden, "-Dorrery.update");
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
