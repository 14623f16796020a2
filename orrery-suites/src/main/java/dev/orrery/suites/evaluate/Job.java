package dev.orrery.suites.evaluate;

import dev.orrery.Choices;
import dev.orrery.Disk;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A {@link Workflow}'s steps, disk and access to the outside world. It may be used only while one
 * of that workflow's handlers runs.
 */
public interface Job {
  /** The exit status when every step is complete. */
  int COMPLETE = 0;

  /** An exit status for a halt. Other failure statuses serve too. */
  int HALTED = 1;

  /** The exit status when the time allowance has run out. */
  int OUT_OF_TIME = 75;

  /** The steps, each after those that it needs. */
  List<WorkflowStep> steps();

  /** How many steps should run at once, when so many are ready. */
  int workers();

  /** The time allowance. No step may begin once it is used up. */
  Optional<Duration> budget();

  /** The time since this life began. */
  Duration elapsed();

  /** The disk, on which the directories {@code intents} and {@code checkpoints} exist durably. */
  Disk disk();

  /**
   * Asks the outside world for a step. It answers in {@link Workflow#onAnswer}, to this life only.
   */
  void perform(WorkflowStep step);

  /** Sets a timer, which fires once and replaces any timer of that name. */
  void setTimer(String name, Duration delay);

  /** A source of chance that the seed decides. */
  Choices random();

  /** Ends the process. Whatever the running handler does afterwards is discarded. */
  void exit(int status);
}
