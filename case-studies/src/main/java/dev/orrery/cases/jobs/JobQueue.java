package dev.orrery.cases.jobs;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/** What the harness needs of a scheduler. */
interface JobQueue {
  /** How often the recurring job is due, and a scheduler looks for work and for dead peers. */
  Duration PERIOD = ofSeconds(5);

  void createTables() throws Exception;

  /** Starts to run jobs, among them one that calls {@link Worker#tick} again and again. */
  void start() throws Exception;

  /** Adds a job that calls {@link Worker#work} at least once, even if this is repeated. */
  void add(String job) throws Exception;
}
