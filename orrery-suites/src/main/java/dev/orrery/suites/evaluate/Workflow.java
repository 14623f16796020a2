package dev.orrery.suites.evaluate;

/**
 * A workflow engine in the simulated world. Handlers run one at a time, and any number of steps can
 * be under way between them. A crash discards the object, and a restart makes a new one.
 */
public interface Workflow {
  /** Called at the start of each life. */
  void onStart(Job job);

  /** Called when the outside world has finished a step that this life asked for. */
  void onAnswer(Job job, WorkflowStep step);

  /** Called when a timer fires. */
  default void onTimer(Job job, String timer) {}
}
