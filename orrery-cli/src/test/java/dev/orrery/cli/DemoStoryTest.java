package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Subject;
import dev.orrery.run.Catalog;
import dev.orrery.run.ScenarioRun;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DemoStoryTest {
  private static Optional<String> story(String scenario, String version) {
    Subject subject = Subject.of(scenario, Catalog.find(scenario)).with("version", version);
    return DemoStory.of(ScenarioRun.run(subject).trace());
  }

  @Test
  void eachKnownBugGetsItsOwnStory() {
    assertThat(story("microraft-stale-pre-vote", "0.7").orElseThrow()).contains("pre-vote");
    assertThat(story("microraft-snapshot-rejoin", "0.7").orElseThrow())
        .contains("a snapshot up to entry 5");
  }

  @Test
  void otherEndingsGetNone() {
    assertThat(story("microraft-stale-pre-vote", "0.9")).isEmpty();
    assertThat(story("microraft-snapshot-rejoin", "0.9")).isEmpty();
    assertThat(story("microraft-pre-vote-deadlock", "0.9")).isEmpty();
    assertThat(story("microraft-snapshot-stall", "0.9")).isEmpty();
  }
}
