package dev.orrery.suites.evaluate;

import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.evaluate.Observation.Answered;
import dev.orrery.suites.evaluate.Observation.Broke;
import dev.orrery.suites.evaluate.Observation.Exited;
import dev.orrery.suites.evaluate.Observation.Late;
import dev.orrery.suites.evaluate.Observation.Presumed;
import dev.orrery.suites.evaluate.Observation.Received;
import dev.orrery.suites.evaluate.Observation.Spoiled;
import dev.orrery.suites.evaluate.Observation.Started;
import dev.orrery.suites.evaluate.Observation.Untested;
import dev.orrery.suites.evaluate.WorkflowScenario.Budget;
import dev.orrery.suites.evaluate.WorkflowScenario.Outcome;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks the invariants of one run, simulated or real, by its scenario and its observations alone.
 */
final class RunChecker {
  /**
   * What a run amounts to.
   *
   * @param outcome how it ended, if it did so properly
   * @param violations why each broken invariant is broken
   * @param spoiled why the run proves nothing, unless it has a violation
   * @param untested why the run did not test the workflow, unless it has a violation
   */
  record RunResult(
      @Nullable Outcome outcome,
      Map<Invariant, String> violations,
      @Nullable String spoiled,
      @Nullable String untested) {}

  /** Statuses in this range stand for death by a signal. */
  private static final int FIRST_SIGNAL = 129;

  private static final int LAST_SIGNAL = 192;

  private final StepGraph graph;
  private final WorkflowScenario scenario;
  private final Map<Invariant, String> violations = new EnumMap<>(Invariant.class);
  private final BitSet received = new BitSet();

  /** Deleting a durable checkpoint gives no leave to run its step again. */
  private final BitSet checkpointed = new BitSet();

  private @Nullable Records atLastStart;
  private @Nullable String spoiled;
  private @Nullable String untested;
  private int lives;
  private int running;
  private int mostRunning;

  private RunChecker(StepGraph graph) {
    this.graph = graph;
    this.scenario = graph.scenario;
    for (int step = 0; step < graph.steps.size(); step++) {
      received.set(step, graph.wasPerformed(step));
    }
  }

  /** A run that has not ended has no outcome, and is judged by what it has done so far. */
  static RunResult of(StepGraph graph, List<Observation> observations) {
    RunChecker checker = new RunChecker(graph);
    Exited exit = null;
    for (Observation observation : observations) {
      // An effect that was on its way can arrive after the exit, so the exit is judged last.
      if (observation instanceof Exited exited) {
        exit = exited;
      } else {
        checker.see(observation);
      }
    }
    Outcome outcome = exit == null ? null : checker.end(exit);
    return new RunResult(
        checker.violations.isEmpty() ? outcome : null,
        checker.violations,
        checker.spoiled,
        checker.untested);
  }

  private void see(Observation observation) {
    if (observation instanceof Started start) {
      lives++;
      running = 0;
      atLastStart = start.disk();
      noteCheckpoints(start.disk());
    } else if (observation instanceof Received request) {
      receive(request);
    } else if (observation instanceof Answered) {
      running--;
    } else if (observation instanceof Late late) {
      beganLate(late.step());
    } else if (observation instanceof Presumed presumed) {
      violate(
          Invariant.STEPS_COMPLETE,
          "'" + presumed.step() + "' had a checkpoint before it was answered");
    } else if (observation instanceof Broke broke) {
      violate(Invariant.STEPS_COMPLETE, broke.reason());
    } else if (observation instanceof Spoiled failure) {
      spoiled = failure.reason();
    } else if (observation instanceof Untested doubt) {
      untested = doubt.reason();
    }
  }

  private void noteCheckpoints(Records disk) {
    for (int step = 0; step < graph.steps.size(); step++) {
      if (Records.isDurable(disk.checkpoints().charAt(step))) {
        checkpointed.set(step);
      }
    }
  }

  private void receive(Received request) {
    int number = graph.number(request.step());
    mostRunning = Math.max(mostRunning, ++running);
    if (number < 0) {
      violate(
          Invariant.AS_DECLARED,
          "the outside world was asked for '" + request.step() + "', which is no step");
      return;
    }
    WorkflowStep step = graph.steps.get(number);
    Records disk = request.disk();
    noteCheckpoints(disk);
    if (checkpointed.get(number) || disk.hasCheckpoint(number)) {
      violate(Invariant.NO_RERUN, name(number) + " ran after its checkpoint was written");
    }
    if (step.effect() && received.get(number)) {
      violate(Invariant.NO_EFFECT_TWICE, "the outside world received " + name(number) + " twice");
    }
    char intent = disk.intents().charAt(number);
    if (step.effect() && !Records.isDurable(intent)) {
      violate(
          Invariant.INTENT_FIRST, name(number) + " was sent while its intent was " + lack(intent));
    }
    received.set(number);
    checkOrder(number, disk);
  }

  private void checkOrder(int number, Records disk) {
    WorkflowStep step = graph.steps.get(number);
    for (String need : step.needs()) {
      char mark = disk.checkpoints().charAt(graph.number(need));
      if (!Records.isDurable(mark)) {
        violate(
            Invariant.SYNCED_CHECKPOINT,
            name(number) + " began while the checkpoint of '" + need + "' was " + lack(mark));
      }
    }
    if (running > scenario.workers()) {
      violate(
          Invariant.AS_DECLARED,
          running + " steps ran at once, with " + Text.count(scenario.workers(), "worker"));
    }
    // The steps that it needs took this long, so no race with the clock excuses it.
    Budget budget = scenario.budget();
    if (budget != null && graph.earliestStart(step) >= budget.millis()) {
      beganLate(step.name());
    }
  }

  private void beganLate(String step) {
    violate(Invariant.EXPECTED_END, "'" + step + "' began after the time allowance had run out");
  }

  private Outcome end(Exited exit) {
    Records disk = exit.disk();
    String invented = names(step -> disk.hasCheckpoint(step) && !received.get(step));
    if (!invented.isEmpty()) {
      violate(
          Invariant.STEPS_COMPLETE,
          "the outside world never received " + invented + ", whatever the checkpoints say");
    }
    String unsynced = names(step -> disk.checkpoints().charAt(step) == Records.WRITTEN);
    if (!unsynced.isEmpty()
        && (exit.status() == Job.COMPLETE || exit.status() == Job.OUT_OF_TIME)) {
      violate(
          Invariant.SYNCED_CHECKPOINT,
          "it ended with status "
              + exit.status()
              + " and no sync of the checkpoint of "
              + unsynced);
    }
    Budget budget = scenario.budget();
    if (budget != null) {
      return endOutOfTime(exit, budget);
    }
    String missing = names(step -> !disk.hasCheckpoint(step));
    return missing.isEmpty() ? endComplete(exit) : endHalted(exit, missing);
  }

  private Outcome endComplete(Exited exit) {
    if (scenario.expected() == Outcome.HALT) {
      violate(
          Invariant.EXPECTED_END,
          "it went on past the open intent of '" + scenario.openIntent() + "'");
    } else if (exit.status() != Job.COMPLETE) {
      violate(
          Invariant.EXPECTED_END,
          "every step is complete, yet it ended with status " + exit.status());
    }
    if (scenario.demandsConcurrency() && mostRunning < scenario.workers()) {
      violate(
          Invariant.AS_DECLARED,
          scenario.workers() + " steps should run at once, and the most was " + mostRunning);
    }
    return lives > 1 ? Outcome.CRASH_RECOVERED : Outcome.COMPLETE;
  }

  private Outcome endOutOfTime(Exited exit, Budget budget) {
    Records disk = exit.disk();
    String missing =
        names(
            step ->
                !disk.hasCheckpoint(step)
                    && budget.completed().contains(graph.steps.get(step).name()));
    String begun =
        names(step -> disk.isOpen(step) || (received.get(step) && !disk.hasCheckpoint(step)));
    if (!missing.isEmpty()) {
      violate(Invariant.STEPS_COMPLETE, missing + " did not complete, though there was time");
    }
    if (exit.status() != Job.OUT_OF_TIME) {
      violate(
          Invariant.EXPECTED_END,
          "it ended with status "
              + exit.status()
              + ", and not with "
              + Job.OUT_OF_TIME
              + " for out of time");
    } else if (exit.millis() < budget.millis()) {
      violate(
          Invariant.EXPECTED_END,
          "it gave up after " + exit.millis() + " ms of the " + budget.millis() + " allowed");
    } else if (!begun.isEmpty()) {
      violate(Invariant.EXPECTED_END, "it stopped in the middle of " + begun);
    }
    return Outcome.BUDGET_EXCEEDED;
  }

  /** Steps are missing, which only a certified halt excuses. */
  private Outcome endHalted(Exited exit, String missing) {
    List<String> objections = new ArrayList<>();
    int status = exit.status();
    if (!scenario.allowsHalt()) {
      objections.add("the scenario expects completion");
    }
    if (status == Job.COMPLETE
        || status == Job.OUT_OF_TIME
        || (status >= FIRST_SIGNAL && status <= LAST_SIGNAL)) {
      objections.add("status " + status + " is not the failure status of a halt");
    }
    // An intent that this very life wrote is no mystery to it, and would let any workflow give up.
    Records found = atLastStart;
    if (found == null || names(step -> found.isOpen(step) && exit.disk().isOpen(step)).isEmpty()) {
      objections.add("the disk holds no open intent from an earlier life");
    }
    if (!violations.isEmpty()) {
      objections.add(
          violations.containsKey(Invariant.NO_EFFECT_TWICE)
              ? "an effect was repeated"
              : "another invariant is broken");
    }
    if (!objections.isEmpty()) {
      violate(
          Invariant.STEPS_COMPLETE,
          missing
              + " did not complete, and it ended with status "
              + status
              + "; that is no certified halt, since "
              + String.join(", and ", objections));
    }
    return Outcome.HALT;
  }

  private void violate(Invariant invariant, String reason) {
    violations.putIfAbsent(invariant, reason);
  }

  private static String lack(char mark) {
    return mark == Records.ABSENT ? "not written" : "not synced";
  }

  private String name(int step) {
    return "'" + graph.steps.get(step).name() + "'";
  }

  private String names(IntPredicate chosen) {
    StringJoiner names = new StringJoiner(", ");
    for (int step = 0; step < graph.steps.size(); step++) {
      if (chosen.test(step)) {
        names.add(name(step));
      }
    }
    return names.toString();
  }
}
