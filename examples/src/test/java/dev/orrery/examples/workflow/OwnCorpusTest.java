package dev.orrery.examples.workflow;

import static dev.orrery.suites.evaluate.WorkflowStep.effect;
import static dev.orrery.suites.evaluate.WorkflowStep.repeatable;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.suites.evaluate.Corpus;
import dev.orrery.suites.evaluate.Evaluation;
import dev.orrery.suites.evaluate.EvaluationDefinition;
import dev.orrery.suites.evaluate.WorkflowScenario;
import org.junit.jupiter.api.Test;

/** A corpus as a user would write one. */
class OwnCorpusTest {
  static final class Orders implements EvaluationDefinition {
    @Override
    public void declare(Corpus corpus) {
      var order = WorkflowScenario.pipeline("order", repeatable("price"), effect("charge"));
      corpus.add(order);
      corpus.add(order.named("crashed").expectingRecovery());
      corpus.add(order.named("in-doubt").expectingHaltAt("charge"));
      corpus.add(order.named("late").expectingBudgetExceeded(ofMillis(10), "price"));
      corpus.workflow(() -> new Engine(Bug.NONE, false));
    }
  }

  @Test
  void ordersSurviveEveryCrash() {
    Result result = Evaluation.of(new Orders()).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }
}
