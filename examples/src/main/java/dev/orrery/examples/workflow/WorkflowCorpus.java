package dev.orrery.examples.workflow;

import static dev.orrery.suites.evaluate.WorkflowStep.effect;
import static dev.orrery.suites.evaluate.WorkflowStep.repeatable;
import static java.time.Duration.ofMillis;

import dev.orrery.run.Catalog;
import dev.orrery.suites.evaluate.Corpus;
import dev.orrery.suites.evaluate.EvaluationDefinition;
import dev.orrery.suites.evaluate.WorkflowScenario;
import dev.orrery.suites.evaluate.WorkflowStep;
import java.util.List;
import java.util.stream.Stream;

/** The {@code workflow} evaluation: each outcome in each shape, and steps with awkward names. */
public final class WorkflowCorpus implements EvaluationDefinition, Catalog {
  @Override
  public List<Item> evaluations() {
    return List.of(new Item("workflow", "A durable workflow engine, crashed at every point", this));
  }

  @Override
  public void declare(Corpus corpus) {
    String[] bugs = Stream.of(Bug.values()).map(Bug::label).toArray(String[]::new);
    Bug bug = Bug.named(corpus.option("bug", "a mistake to plant in the engine", bugs));
    boolean batches =
        corpus
            .option("checkpoints", "when the engine writes them", "at-once", "batched")
            .equals("batched");
    corpus.workflow(() -> new Engine(bug, batches));

    WorkflowScenario order =
        WorkflowScenario.pipeline(
            "pipeline", effect("reserve"), repeatable("price"), effect("charge"));
    corpus.add(order.named("pipeline-completes"));
    corpus.add(order.named("pipeline-halts").expectingHaltAt("charge"));
    corpus.add(
        order.named("pipeline-runs-out").expectingBudgetExceeded(ofMillis(38), "reserve", "price"));
    corpus.add(order.named("pipeline-recovers").expectingRecovery());

    List<WorkflowStep> notices = List.of(effect("mail"), effect("text"), effect("call"));
    addEachOutcome(
        corpus,
        WorkflowScenario.fanOut("fan-out", repeatable("draft"), notices, repeatable("tally")));
    List<WorkflowStep> tasks = List.of(effect("pack"), repeatable("weigh"), effect("label"));
    addEachOutcome(
        corpus,
        WorkflowScenario.manager("manager", 2, repeatable("plan"), tasks, repeatable("review")));

    corpus.add(
        WorkflowScenario.pipeline(
                "awkward-names", effect("__proto__"), effect("../x"), effect("оплата"))
            .withStrayFiles("x", "notes.tmp", ".lock")
            .expectingRecovery());
    if (corpus
        .option("extra", "a scenario that no engine can pass", "none", "justified-halt")
        .equals("justified-halt")) {
      corpus.add(order.named("justified-halt").withOpenIntent("charge"));
    }
  }

  private static void addEachOutcome(Corpus corpus, WorkflowScenario shape) {
    String first = shape.steps().get(0).name();
    String second = shape.steps().get(1).name();
    corpus.add(shape.named(shape.name() + "-completes"));
    corpus.add(shape.named(shape.name() + "-halts").expectingHaltAt(second));
    corpus.add(
        shape
            .named(shape.name() + "-runs-out")
            .expectingBudgetExceeded(ofMillis(38), first, second));
    corpus.add(shape.named(shape.name() + "-recovers").expectingRecovery());
  }
}
