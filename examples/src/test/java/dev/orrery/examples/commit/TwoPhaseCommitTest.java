package dev.orrery.examples.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoPhaseCommitTest {
  private static Exploration of(int participants) {
    return Exploration.of(
        Subject.of("two-phase-commit", TwoPhaseCommit::define)
            .with("n", Integer.toString(participants)));
  }

  private static void hasItsKnownStates(int n) {
    long known = (long) (Math.pow(6, n) + Math.pow(4, n) + Math.pow(2, n));
    List<Result> results =
        Stream.of(
                of(n).workers(1),
                of(n).workers(2),
                of(n).workers(1).depthFirst(),
                of(n).workers(2).depthFirst())
            .map(Exploration::run)
            .toList();
    assertThat(results)
        .allSatisfy(
            result -> {
              assertThat(result.verdict()).isEqualTo(Verdict.PASSED);
              assertThat(result.figure("states")).isEqualTo(known);
              assertThat(result.hash()).isEqualTo(results.get(0).hash());
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 6, 7})
  void countsItsStates(int n) {
    hasItsKnownStates(n);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(ints = {8, 9})
  void countsMillionsOfStates(int n) {
    hasItsKnownStates(n);
  }

  @Test
  void symmetryLeaves314OfFiveParticipantsStates() {
    assertThat(of(5).withSymmetry().run().figure("states")).isEqualTo(314);
  }

  @Test
  void aHastyCoordinatorIsCaughtWithOrWithoutSymmetry() {
    Subject hasty = Subject.of("two-phase-commit", TwoPhaseCommit::define).with("bug", "hasty");
    assertThat(Exploration.of(hasty).run().figure("steps")).isEqualTo(5);
    assertThat(Exploration.of(hasty).withSymmetry().run().figure("steps")).isEqualTo(5);
  }
}
