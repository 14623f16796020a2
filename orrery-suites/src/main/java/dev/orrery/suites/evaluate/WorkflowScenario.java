package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Steps for a workflow to take, and how it should end. Start from {@link #pipeline}, {@link
 * #fanOut} or {@link #manager}; each expects completion until it is told otherwise.
 *
 * @param workers how many steps run at once
 * @param steps each after those that it needs
 * @param budget the time allowance, if the scenario expects it to run out
 * @param openIntent the step in which an earlier life died, after its effect and before its
 *     checkpoint
 * @param strayFiles names of files that lie among the intents and checkpoints, and belong to no
 *     step
 */
public record WorkflowScenario(
    String name,
    Shape shape,
    int workers,
    List<WorkflowStep> steps,
    Outcome expected,
    @Nullable Budget budget,
    @Nullable String openIntent,
    List<String> strayFiles) {
  private static final int MOST_STEPS = 200;

  /** How the steps depend on each other. */
  public enum Shape {
    /** Each step needs the one before. */
    PIPELINE,
    /** A first step, siblings that all run at once, and a last step that needs them all. */
    FAN_OUT,
    /** A plan, tasks for a pool of workers, and a review that needs them all. */
    MANAGER
  }

  /** How a scenario should end. */
  public enum Outcome {
    /** Every step completes. Nothing crashes. */
    COMPLETE,
    /** The workflow finds an open intent and halts, even if it is crashed meanwhile. */
    HALT,
    /** The time allowance runs out, and the workflow stops between steps. Nothing crashes. */
    BUDGET_EXCEEDED,
    /** Wherever it is crashed, the workflow completes, or else halts with good cause. */
    CRASH_RECOVERED
  }

  /**
   * A time allowance.
   *
   * @param completed the names of the steps that must be complete when it has run out
   */
  public record Budget(long millis, List<String> completed) {
    /** Copies the names. */
    public Budget {
      completed = List.copyOf(completed);
    }
  }

  /** Checks that the parts fit together. */
  public WorkflowScenario {
    Keys.check("scenario", name);
    steps = List.copyOf(steps);
    strayFiles = List.copyOf(strayFiles);
    String problem = problemWith(steps, workers);
    if (problem == null) {
      problem = problemWith(steps, expected, budget, openIntent);
    }
    if (problem == null) {
      problem = problemWith(steps, strayFiles);
    }
    if (problem != null) {
      throw new BadInputException("scenario '" + name + "': " + problem);
    }
  }

  /** Steps that run one after another. */
  public static WorkflowScenario pipeline(String name, WorkflowStep... steps) {
    List<WorkflowStep> chain = new ArrayList<>();
    for (WorkflowStep step : steps) {
      chain.add(step.after(chain.subList(Math.max(0, chain.size() - 1), chain.size())));
    }
    return new WorkflowScenario(
        name, Shape.PIPELINE, 1, chain, Outcome.COMPLETE, null, null, List.of());
  }

  /** Siblings that must all be under way at once, between a first step and a last. */
  public static WorkflowScenario fanOut(
      String name, WorkflowStep first, List<WorkflowStep> siblings, WorkflowStep last) {
    return diamond(name, Shape.FAN_OUT, siblings.size(), first, siblings, last);
  }

  /** Tasks that keep so many workers busy and no more, between a plan and a review. */
  public static WorkflowScenario manager(
      String name, int workers, WorkflowStep plan, List<WorkflowStep> tasks, WorkflowStep review) {
    return diamond(name, Shape.MANAGER, Math.min(workers, tasks.size()), plan, tasks, review);
  }

  private static WorkflowScenario diamond(
      String name,
      Shape shape,
      int workers,
      WorkflowStep first,
      List<WorkflowStep> middle,
      WorkflowStep last) {
    List<WorkflowStep> steps = new ArrayList<>(List.of(first.after(List.of())));
    middle.forEach(step -> steps.add(step.after(List.of(first))));
    steps.add(last.after(middle));
    return new WorkflowScenario(
        name, shape, workers, steps, Outcome.COMPLETE, null, null, List.of());
  }

  /** This scenario under another name. */
  public WorkflowScenario named(String other) {
    return new WorkflowScenario(
        other, shape, workers, steps, expected, budget, openIntent, strayFiles);
  }

  /** This scenario, crashed at every point. */
  public WorkflowScenario expectingRecovery() {
    return new WorkflowScenario(
        name, shape, workers, steps, Outcome.CRASH_RECOVERED, null, openIntent, strayFiles);
  }

  /** This scenario {@link #withOpenIntent with an open intent}, at which it must halt. */
  public WorkflowScenario expectingHaltAt(String step) {
    return new WorkflowScenario(name, shape, workers, steps, Outcome.HALT, null, step, strayFiles);
  }

  /** This scenario with too little time, in which these steps must complete all the same. */
  public WorkflowScenario expectingBudgetExceeded(Duration allowance, String... completed) {
    Budget given = new Budget(allowance.toMillis(), List.of(completed));
    return new WorkflowScenario(
        name, shape, workers, steps, Outcome.BUDGET_EXCEEDED, given, openIntent, strayFiles);
  }

  /**
   * This scenario, begun where an earlier life died: all that the step needs is complete, its
   * intent is on disk, its effect has happened, and it has no checkpoint.
   */
  public WorkflowScenario withOpenIntent(String step) {
    return new WorkflowScenario(name, shape, workers, steps, expected, budget, step, strayFiles);
  }

  /**
   * This scenario, begun with files that look like intents and checkpoints and belong to no step.
   */
  public WorkflowScenario withStrayFiles(String... names) {
    return new WorkflowScenario(
        name, shape, workers, steps, expected, budget, openIntent, List.of(names));
  }

  /** These steps with nothing in their way, so that any workflow that runs asks for the first. */
  WorkflowScenario unobstructed() {
    return new WorkflowScenario(
        name, shape, workers, steps, Outcome.COMPLETE, null, null, List.of());
  }

  /** Whether a halt can be right, and so whether crashes may be injected. */
  boolean allowsHalt() {
    return expected == Outcome.HALT || expected == Outcome.CRASH_RECOVERED;
  }

  /** Whether nothing excuses a run in which the workers are never all busy at once. */
  boolean demandsConcurrency() {
    return expected == Outcome.COMPLETE && openIntent == null;
  }

  private static @Nullable String problemWith(List<WorkflowStep> steps, int workers) {
    if (steps.isEmpty() || steps.size() > MOST_STEPS) {
      return "it must have from 1 to " + MOST_STEPS + " steps, not " + steps.size();
    }
    Set<String> earlier = new HashSet<>();
    for (WorkflowStep step : steps) {
      if (!earlier.containsAll(step.needs())) {
        return "step '" + step.name() + "' needs a step that does not come before it";
      } else if (!earlier.add(step.name())) {
        return "two steps are named '" + step.name() + "'";
      }
    }
    return workers < 1 ? "it needs at least one worker, and one step for the workers" : null;
  }

  private static @Nullable String problemWith(
      List<WorkflowStep> steps, Outcome expected, @Nullable Budget budget, @Nullable String open) {
    if (open == null
        ? expected == Outcome.HALT
        : steps.stream().noneMatch(step -> step.name().equals(open) && step.effect())) {
      return "the open intent must be that of a step with an effect, unlike '" + open + "'";
    } else if ((budget != null) != (expected == Outcome.BUDGET_EXCEEDED)
        || (budget != null && open != null)) {
      return "a budget goes with the outcome budget-exceeded, and with no open intent";
    } else if (budget == null) {
      return null;
    }
    Map<String, Long> starts = StepGraph.earliestStarts(steps);
    for (String step : budget.completed()) {
      if (starts.getOrDefault(step, Long.MAX_VALUE) >= budget.millis()) {
        return "'" + step + "' is no step that can start within the budget";
      }
    }
    return budget.millis() < 1 || Collections.max(starts.values()) < budget.millis()
        ? "the budget must be positive, and run out before the last step can start"
        : null;
  }

  private static @Nullable String problemWith(List<WorkflowStep> steps, List<String> strayFiles) {
    return strayFiles.stream()
        .filter(
            file ->
                !file.matches("\\.?[a-z0-9_][a-z0-9_.-]{0,99}")
                    || steps.stream().anyMatch(step -> step.key().equals(file)))
        .map(
            file ->
                "the stray file '" + file + "' needs a plain name in lower case that is no step's")
        .findFirst()
        .orElse(null);
  }
}
