package dev.orrery.suites.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.suites.evaluate.ScenarioResult.Cause;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final WorkflowScenario SCENARIO =
      WorkflowScenario.pipeline("p", WorkflowStep.effect("a")).expectingRecovery();

  private static List<ScenarioResult> results(int from, int to, Cause cause, int recovered) {
    List<String> broken = cause == Cause.WORKFLOW_FAULT ? List.of("no effect twice") : List.of();
    return IntStream.range(from, to)
        .mapToObj(
            seed ->
                new ScenarioResult(
                    SCENARIO, seed, cause, 10, 10, recovered, 10 - recovered, 0, 0, broken, "", ""))
        .toList();
  }

  private static List<ScenarioResult> join(List<ScenarioResult> some, List<ScenarioResult> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }

  private static Result compare(List<ScenarioResult> candidate, List<ScenarioResult> baseline) {
    return new Comparison(candidate, baseline).result("");
  }

  @Test
  void theSignTestAgreesWithCountingEveryToss() {
    for (int tosses = 0; tosses <= 12; tosses++) {
      for (int wins = 0; wins <= tosses; wins++) {
        int all = tosses;
        int gap = Math.abs(2 * wins - all);
        long uneven =
            IntStream.range(0, 1 << all)
                .filter(bits -> Math.abs(2 * Integer.bitCount(bits) - all) >= gap)
                .count();
        assertThat(Comparison.signTest(wins, all - wins))
            .isCloseTo(uneven / Math.pow(2, all), within(1e-12));
      }
    }
  }

  @Test
  void sixWinsDecideAndFiveDoNot() {
    List<ScenarioResult> baseline = results(0, 6, Cause.OK, 3);
    assertThat(compare(results(0, 6, Cause.OK, 4), baseline).verdict()).isEqualTo(Verdict.PASSED);
    assertThat(compare(results(0, 6, Cause.OK, 2), baseline).verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(compare(results(0, 5, Cause.OK, 4), baseline).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(compare(baseline, baseline).figure("ties")).isEqualTo(6);
  }

  @Test
  void oneViolationRejectsEvenWithoutAPartner() {
    Result result =
        compare(
            join(results(0, 20, Cause.OK, 9), results(20, 21, Cause.WORKFLOW_FAULT, 9)),
            results(0, 20, Cause.OK, 1));
    assertThat(result.property()).isEqualTo("no effect twice");
  }

  @Test
  void infrastructureFaultsAreLeftOutAndCounted() {
    Result result =
        compare(
            join(results(0, 2, Cause.INFRA_FAULT, 9), results(2, 8, Cause.OK, 9)),
            join(results(0, 7, Cause.OK, 1), results(7, 8, Cause.INFRA_FAULT, 1)));
    assertThat(result.figure("infraFaults")).isEqualTo(3);
    assertThat(result.figure("wins")).isEqualTo(5);
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aCandidateWithoutAVerdictSomewhereIsNotBetter() {
    for (Cause cause : List.of(Cause.INFRA_FAULT, Cause.UNTESTED)) {
      Result result =
          compare(
              join(results(0, 9, Cause.OK, 9), results(9, 10, cause, 9)),
              results(0, 10, Cause.OK, 1));
      assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(result.reason()).contains("no verdict in p, seed 00000009");
    }
  }
}
