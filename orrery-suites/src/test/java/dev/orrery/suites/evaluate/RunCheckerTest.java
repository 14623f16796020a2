package dev.orrery.suites.evaluate;

import static dev.orrery.suites.evaluate.WorkflowStep.effect;
import static dev.orrery.suites.evaluate.WorkflowStep.repeatable;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.suites.evaluate.Observation.Answered;
import dev.orrery.suites.evaluate.Observation.Exited;
import dev.orrery.suites.evaluate.Observation.Received;
import dev.orrery.suites.evaluate.Observation.Started;
import dev.orrery.suites.evaluate.WorkflowScenario.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunCheckerTest {
  private static final WorkflowScenario PLAIN =
      WorkflowScenario.pipeline("p", effect("a"), repeatable("b"));
  private static final WorkflowScenario CRASHED = PLAIN.expectingRecovery();

  private static Records disk(String marks) {
    return new Records(
        marks.substring(0, marks.indexOf(' ')), marks.substring(marks.indexOf(' ') + 1));
  }

  /**
   * Events such as {@code a s- --}: start, a step, its answer or a status, and the marks on disk.
   */
  private static RunChecker.RunResult judge(WorkflowScenario scenario, String... events) {
    List<Observation> seen = new ArrayList<>();
    for (String event : events) {
      String[] words = event.split(" ", 2);
      if (words[0].equals("start")) {
        seen.add(new Started(disk(words[1])));
      } else if (words[0].equals("done")) {
        seen.add(new Answered(words[1]));
      } else if (words[0].matches("[0-9]+(@[0-9]+)?")) {
        String[] parts = (words[0] + "@0").split("@", -1);
        seen.add(new Exited(Integer.parseInt(parts[0]), Long.parseLong(parts[1]), disk(words[1])));
      } else {
        seen.add(new Received(words[0], disk(words[1])));
      }
    }
    return RunChecker.of(new StepGraph(scenario), seen);
  }

  private static Set<Invariant> broken(WorkflowScenario scenario, String... events) {
    return judge(scenario, events).violations().keySet();
  }

  private static String objection(WorkflowScenario scenario, String... events) {
    return judge(scenario, events).violations().get(Invariant.STEPS_COMPLETE);
  }

  @Test
  void aCleanRunCompletesAndOneThatResumesRecovers() {
    assertThat(
            judge(PLAIN, "start -- --", "a s- --", "done a", "b s- s-", "done b", "0 s- ss")
                .outcome())
        .isEqualTo(Outcome.COMPLETE);
    assertThat(
            judge(
                    CRASHED,
                    "start -- --",
                    "a s- --",
                    "done a",
                    "b s- s-",
                    "start s- s-",
                    "b s- s-",
                    "done b",
                    "0 s- ss")
                .outcome())
        .isEqualTo(Outcome.CRASH_RECOVERED);
  }

  @Test
  void eachInvariantCanBreakAlone() {
    assertThat(broken(PLAIN, "start -- --", "a w- --")).containsExactly(Invariant.INTENT_FIRST);
    assertThat(broken(CRASHED, "start -- --", "a s- --", "start s- --", "a s- --"))
        .containsExactly(Invariant.NO_EFFECT_TWICE);
    assertThat(broken(PLAIN, "start -- --", "a s- --", "done a", "b s- w-"))
        .containsExactly(Invariant.SYNCED_CHECKPOINT);
    assertThat(broken(PLAIN, "start -- --", "a s- --", "done a", "b s- s-", "0 s- sw"))
        .containsExactly(Invariant.SYNCED_CHECKPOINT);
    assertThat(broken(PLAIN, "start -- --", "z -- --")).containsExactly(Invariant.AS_DECLARED);
    assertThat(broken(PLAIN, "start -- --", "a s- --", "done a", "b s- s-", "1 s- ss"))
        .containsExactly(Invariant.EXPECTED_END);
  }

  @Test
  void deletingACheckpointGivesNoLeaveToRunAgain() {
    assertThat(
            broken(
                CRASHED, "start -- --", "a s- --", "done a", "b s- s-", "start s- ss", "b s- s-"))
        .containsExactly(Invariant.NO_RERUN);
  }

  @Test
  void checkpointsAreNotTakenOnTheWorkflowsWord() {
    assertThat(objection(PLAIN, "start -- --", "0 s- ss")).contains("never received 'a', 'b'");
  }

  @Test
  void aHaltIsCertifiedWhetherOrNotTheEffectLeft() {
    assertThat(judge(CRASHED, "start -- --", "start w- --", "1 w- --").outcome())
        .isEqualTo(Outcome.HALT);
    assertThat(judge(CRASHED, "start -- --", "a s- --", "start s- --", "1 s- --").outcome())
        .isEqualTo(Outcome.HALT);
  }

  @Test
  void aHaltNeedsEveryCondition() {
    assertThat(objection(PLAIN.withOpenIntent("a"), "start s- --", "1 s- --"))
        .endsWith("since the scenario expects completion");
    for (int status : List.of(0, Job.OUT_OF_TIME, 139)) {
      assertThat(objection(CRASHED, "start -- --", "start s- --", status + " s- --"))
          .endsWith("not the failure status of a halt");
    }
    assertThat(objection(CRASHED, "start -- --", "start -- --", "1 -- --"))
        .endsWith("no open intent from an earlier life");
    assertThat(objection(CRASHED, "start -- --", "start -- --", "1 s- --"))
        .endsWith("no open intent from an earlier life");
    assertThat(objection(CRASHED, "start -- --", "start s- --", "1 -- --"))
        .endsWith("no open intent from an earlier life");
    assertThat(objection(PLAIN.expectingHaltAt("a"), "start s- --", "1 s- --", "a s- --"))
        .endsWith("since an effect was repeated");
    assertThat(objection(CRASHED, "start -- --", "a w- --", "start w- --", "1 w- --"))
        .endsWith("since another invariant is broken");
  }

  @Test
  void aScenarioThatExpectsAHaltAcceptsNoGuess() {
    assertThat(broken(PLAIN.expectingHaltAt("a"), "start s- --", "b s- s-", "done b", "0 s- ss"))
        .containsExactly(Invariant.EXPECTED_END);
  }

  @Test
  void aBudgetEndsARunBetweenStepsAndNotBeforeItsTime() {
    WorkflowScenario brief = PLAIN.expectingBudgetExceeded(ofMillis(10), "a");
    assertThat(judge(brief, "start -- --", "a s- --", "done a", "75@20 s- s-").outcome())
        .isEqualTo(Outcome.BUDGET_EXCEEDED);
    assertThat(broken(brief, "start -- --", "a s- --", "done a", "75@9 s- s-"))
        .containsExactly(Invariant.EXPECTED_END);
    assertThat(broken(brief, "start -- --", "a s- --", "done a", "0@20 s- s-"))
        .containsExactly(Invariant.EXPECTED_END);
    assertThat(broken(brief, "start -- --", "a s- --", "done a", "b s- s-"))
        .containsExactly(Invariant.EXPECTED_END);
    assertThat(broken(brief, "start -- --", "75@20 -- --"))
        .containsExactly(Invariant.STEPS_COMPLETE);
    assertThat(
            judge(
                    PLAIN.expectingBudgetExceeded(ofMillis(10)),
                    "start -- --",
                    "a s- --",
                    "75@10 s- --")
                .violations()
                .values())
        .containsExactly("it stopped in the middle of 'a'");
  }

  @Test
  void siblingsRunAtOnceAndWorkersAreLimited() {
    List<WorkflowStep> middle = List.of(repeatable("x"), repeatable("y"));
    WorkflowScenario fan = WorkflowScenario.fanOut("f", repeatable("a"), middle, repeatable("z"));
    WorkflowScenario pool =
        WorkflowScenario.manager("m", 1, repeatable("a"), middle, repeatable("z"));
    String[] serial = {
      "start ---- ----",
      "a ---- ----",
      "done a",
      "x ---- s---",
      "done x",
      "y ---- ss--",
      "done y",
      "z ---- sss-",
      "0 ---- ssss"
    };
    String[] together = {
      "start ---- ----",
      "a ---- ----",
      "done a",
      "x ---- s---",
      "y ---- s---",
      "done x",
      "done y",
      "z ---- sss-",
      "0 ---- ssss"
    };
    assertThat(broken(fan, together)).isEmpty();
    assertThat(broken(pool, serial)).isEmpty();
    assertThat(broken(fan, serial)).containsExactly(Invariant.AS_DECLARED);
    assertThat(broken(pool, together)).containsExactly(Invariant.AS_DECLARED);
  }

  @Test
  void keysAreSafeAndDistinct() {
    List<String> names =
        List.of(
            "__proto__",
            "../x",
            "x",
            "X",
            "%58",
            ".",
            "оплата",
            "a\nb",
            "é".repeat(300),
            "é".repeat(301));
    assertThat(names.stream().map(Keys::of))
        .doesNotHaveDuplicates()
        .allMatch(key -> key.matches("[a-z0-9_%~-]{1,121}"));
  }

  @Test
  void aScenarioThatMakesNoSenseIsRefused() {
    assertThatThrownBy(() -> WorkflowScenario.pipeline("p", effect("a"), effect("a")))
        .hasMessage("scenario 'p': two steps are named 'a'");
    assertThatThrownBy(() -> PLAIN.expectingHaltAt("b"))
        .hasMessageContaining("a step with an effect");
    assertThatThrownBy(() -> PLAIN.expectingBudgetExceeded(ofSeconds(1)))
        .hasMessageContaining("run out before the last step");
    assertThatThrownBy(() -> PLAIN.withStrayFiles("../a")).hasMessageContaining("plain name");
  }
}
