package dev.orrery.internal.campaign;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.random.Tally;
import java.util.List;

/**
 * The result of one block of runs. A campaign's result is a function of these, whoever made them.
 * It is stored as JSON, so names here are part of the campaign file's format.
 *
 * @param features hashes of the behaviour that it saw
 * @param cutShort whether it was told to stop before its last run
 */
public record BlockResult(
    long block, Tally tally, List<Long> features, List<FailureGroup> causes, boolean cutShort) {
  public BlockResult {
    requireNonNull(tally);
    features = List.copyOf(features);
    causes = List.copyOf(causes);
  }

  /** A run for each cause of failure. */
  List<FailingRun> failingRuns() {
    return causes.stream().flatMap(cause -> cause.shortest().stream().limit(1)).toList();
  }

  public long runs() {
    return tally.runs;
  }

  public long events() {
    return tally.events;
  }
}
