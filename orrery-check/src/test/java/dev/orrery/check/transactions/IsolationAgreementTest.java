package dev.orrery.check.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the verdicts, and the levels that a violation rules out, to brute force. */
class IsolationAgreementTest {
  private static final int HISTORIES = Integer.getInteger("orrery.histories", 1_000);

  /** Read uncommitted has no definition but its graph. */
  private static final List<IsolationLevel> LEVELS =
      Stream.of(IsolationLevel.values())
          .filter(level -> level.rules().include(Rules.COMMITTED))
          .toList();

  private static Finding check(boolean lists, IsolationLevel level, History history) {
    return (lists ? Isolation.listAppend(level) : Isolation.rwRegister(level)).check(history);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void smallHistoriesGetTheVerdictsOfBruteForce(boolean lists) {
    Map<IsolationLevel, Integer> violations = new EnumMap<>(IsolationLevel.class);
    for (int seed = 0; seed < HISTORIES; seed++) {
      Random random = new Random(seed * 7919L);
      History history =
          new RandomTransactions(random, lists, 1 + random.nextInt(3))
              .faulty(2 + random.nextInt(6));
      List<IsolationLevel> kept =
          LEVELS.stream().filter(level -> BruteForce.allows(level, history)).toList();
      for (IsolationLevel level : IsolationLevel.values()) {
        Finding finding = check(lists, level, history);
        assertThat(finding.kind()).isNotEqualTo(Kind.INCONCLUSIVE);
        if (LEVELS.contains(level)) {
          assertThat(finding.kind() != Kind.VIOLATED)
              .as(() -> level + "\n" + history + "\n" + finding.reason())
              .isEqualTo(kept.contains(level));
        }
        if (finding.kind() == Kind.VIOLATED) {
          violations.merge(level, 1, Integer::sum);
          assertExplains(level, kept, history, finding);
        }
      }
    }
    assertThat(violations).hasSize(IsolationLevel.values().length);
    assertThat(violations.values())
        .allMatch(count -> count > HISTORIES / 100 && count < HISTORIES * 9 / 10);
  }

  @ParameterizedTest
  @EnumSource(names = {"SNAPSHOT_ISOLATION", "SERIALIZABLE"})
  void theSearchForAnOrderOfWritesAgreesWithBruteForce(IsolationLevel level) {
    int deepProofs = 0;
    int passes = 0;
    for (int seed = 0; seed < HISTORIES / 2; seed++) {
      History history = RandomTransactions.tangled(new Random(seed * 7919L), 4, 3);
      Finding finding = check(false, level, history);
      boolean allowed = BruteForce.allows(level, history);
      assertThat(finding.kind())
          .as(history::toString)
          .isEqualTo(allowed ? Kind.PASSED : Kind.VIOLATED);
      passes += allowed ? 1 : 0;
      deepProofs += !allowed && finding.detail().findPath("otherCases").size() > 1 ? 1 : 0;
    }
    assertThat(List.of(passes, deepProofs)).allMatch(count -> count > HISTORIES / 50);
  }

  private static void assertExplains(
      IsolationLevel level, List<IsolationLevel> kept, History history, Finding finding) {
    assertThat(
            finding
                .detail()
                .get("ruledOut")
                .valueStream()
                .map(name -> IsolationLevel.named(name.asText())))
        .as(() -> level + "\n" + history + "\n" + finding.reason())
        .contains(level)
        .noneMatch(kept::contains);
    for (JsonNode cycle : finding.detail().findValues("cycle")) {
      assertThat(cycle.findValuesAsText("from")).hasSizeGreaterThan(1).doesNotHaveDuplicates();
      for (int i = 0; i < cycle.size(); i++) {
        assertThat(cycle.get(i).get("to")).isEqualTo(cycle.get((i + 1) % cycle.size()).get("from"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void longCorrectHistoriesPassEveryLevel(boolean lists) {
    History history = new RandomTransactions(new Random(1), lists, 10).correct(2_000, 8);
    for (IsolationLevel level : IsolationLevel.values()) {
      assertThat(check(lists, level, history)).as("%s", level).isEqualTo(Finding.passed());
    }
  }
}
