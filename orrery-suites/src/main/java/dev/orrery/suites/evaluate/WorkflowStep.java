package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import java.time.Duration;
import java.util.List;

/**
 * One step of a scenario.
 *
 * @param name any text that is not empty
 * @param effect whether it changes the outside world, and so must never happen twice. Any other
 *     step may be repeated until it has a checkpoint.
 * @param millis the least time that it takes
 * @param needs the names of the steps whose checkpoints it relies on, which its scenario fills in
 */
public record WorkflowStep(String name, boolean effect, long millis, List<String> needs) {
  private static final long USUAL_MILLIS = 20;
  private static final long LONGEST_MILLIS = Duration.ofDays(1).toMillis();

  /** Checks the name and the time. */
  public WorkflowStep {
    Keys.check("step", name);
    if (millis < 1 || millis > LONGEST_MILLIS) {
      throw new BadInputException(
          "step '" + name + "' must take from 1 ms to a day, not " + millis + " ms");
    }
    needs = List.copyOf(needs);
  }

  /** A step that changes the outside world, such as charging a card. It takes 20 ms. */
  public static WorkflowStep effect(String name) {
    return new WorkflowStep(name, true, USUAL_MILLIS, List.of());
  }

  /** A step that is safe to repeat, such as working out a price. It takes 20 ms. */
  public static WorkflowStep repeatable(String name) {
    return new WorkflowStep(name, false, USUAL_MILLIS, List.of());
  }

  /** This step taking another time. */
  public WorkflowStep taking(Duration time) {
    return new WorkflowStep(name, effect, time.toMillis(), needs);
  }

  /**
   * The name in a form that is safe in any file system. Its intent and checkpoint start with it.
   */
  public String key() {
    return Keys.of(name);
  }

  /** The file that says that its effect may have happened. */
  public String intentFile() {
    return Records.INTENTS + "/" + key();
  }

  /** The file that says that it is complete. */
  public String checkpointFile() {
    return Records.CHECKPOINTS + "/" + key();
  }

  WorkflowStep after(List<WorkflowStep> earlier) {
    return new WorkflowStep(
        name, effect, millis, earlier.stream().map(WorkflowStep::name).toList());
  }
}
