package dev.orrery.examples.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
  private static Subject routes(String topology, String timers) {
    return Subject.of("routes", Routes::define).with("topology", topology).with("timers", timers);
  }

  private static Exploration search(Subject subject) {
    return Exploration.of(subject).workers(1);
  }

  private static void assertPassed(Result result) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  private static void assertBroke(Result result, String property) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.property()).as(result.text()).isEqualTo(property);
  }

  @Test
  void patientTimersPassOnTheDiamond() {
    assertPassedIn(91_949, routes("diamond", "patient"));
  }

  @Tag("long")
  @Test
  void patientTimersPassThroughADrain() {
    assertPassedIn(169_625, routes("drain", "patient"));
  }

  private static void assertPassedIn(long states, Subject subject) {
    Result result = search(subject).run();
    assertPassed(result);
    assertThat(result.figure("states")).isEqualTo(states);
  }

  @Test
  void earlyTimersBreakNoStaleReturnAndNothingElse() {
    Subject early = routes("diamond", "early").with("claims", "0");
    assertBroke(search(early).run(), "NoStaleReturn");
    assertPassed(search(early.with("without", "NoStaleReturn")).run());
  }

  @Tag("long")
  @Test
  void earlyTimersBreakNothingElseWhileClaimsChange() {
    assertPassed(search(routes("diamond", "early").with("without", "NoStaleReturn")).run());
  }

  @Test
  void theWeakRuleIsEnoughOnTheDiamond() {
    assertPassed(search(routes("diamond", "weak").with("claims", "0")).run());
  }

  @ParameterizedTest
  @ValueSource(strings = {"loop", "hold-cycle"})
  void theWeakRuleFailsAtATimerThatThePatientRuleHoldsBack(String topology) {
    assertWeakFails(topology, 1);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"twice", "loop", "hold-cycle"})
  void theWeakRuleFailsFromFreshSeeds(String topology) {
    for (int i = 0; i < 10; i++) {
      assertWeakFails(topology, Seeds.fresh());
    }
  }

  private static void assertWeakFails(String topology, long seed) {
    Result found = search(routes(topology, "weak")).walks(200_000).seed(seed).run();
    assertBroke(found, "NoStaleReturn");
    assertThat(found.text()).containsPattern("needs \\w+ n\\d -> n\\d delayed for more than 1s");

    assertBroke(Replay.strict(routes(topology, "weak"), found.trace()), "NoStaleReturn");
    Result blocked = Replay.strict(routes(topology, "patient"), found.trace());
    assertThat(blocked.verdict()).as(blocked.text()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(blocked.reason()).contains("timer", "Offer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"twice", "loop", "hold-cycle", "drain"})
  void patientTimersPassRandomWalks(String topology) {
    assertPassed(search(routes(topology, "patient")).walks(60).seed(1).run());
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"twice", "loop", "hold-cycle"})
  void patientTimersPassFourMillionSteps(String topology) {
    Result result = Exploration.of(routes(topology, "patient")).walks(200_000).run();
    assertPassed(result);
    assertThat(result.figure("events")).isGreaterThan(4_000_000);
  }

  @ParameterizedTest
  @CsvSource({
    "silent-loss, patient, StaleIsChased",
    "move-resets-claims, patient, Stable",
    "no-loop-check, early, SimplePaths",
    "never-forget, patient, QuietIsSettled"
  })
  void eachPropertyCatchesItsBug(String bug, String timers, String property) {
    assertBroke(
        search(routes("diamond", timers).with("bug", bug).with("without", "NoStaleReturn")).run(),
        property);
  }

  @Test
  void realTimersOutlastTheUsualDelays() {
    Subject busy = routes("hold-cycle", "patient").with("claims", "6").with("connections", "6");
    assertPassed(Simulation.of(busy).runs(40).seed(1).workers(1).run());
  }
}
