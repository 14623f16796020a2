package dev.orrery.internal.campaign;

import dev.orrery.Result;
import dev.orrery.internal.exec.WorkerMessages;
import dev.orrery.internal.search.random.FailingRun;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A worker that keeps one core of a cluster busy, with one batch of blocks at a time. Only what a
 * batch returns is counted, so nothing counts twice if the cluster has to run it again.
 */
public final class BatchWorker implements Worker {
  /** Batches double until a task takes this long, so that scheduling costs little. */
  private static final long TASK_NANOS = Duration.ofSeconds(2).toNanos();

  private static final int LARGEST_BATCH = 256;

  /** Has {@link RemoteTasks} do the same on another machine. All text is {@link WorkerMessages}. */
  public interface Remote {
    /** Runs blocks of a campaign, and returns their results. */
    List<String> run(String terms, List<Long> blocks);

    /** Explains a failure, and returns its result. */
    String explain(String terms, String order);
  }

  private final Remote remote;
  private final String terms;

  public BatchWorker(Remote remote, CampaignSpec spec) {
    this.remote = remote;
    this.terms = WorkerMessages.encode(spec.terms());
  }

  @Override
  public void work(WorkQueue queue) {
    int size = 1;
    for (List<Long> batch = deal(queue, size); !batch.isEmpty(); batch = deal(queue, size)) {
      long started = System.nanoTime();
      for (String line : remote.run(terms, batch)) {
        BlockResult blockResult = WorkerMessages.decode(line, BlockResult.class);
        queue.count(blockResult.runs(), blockResult.events());
        blockResult.failingRuns().forEach(queue::found);
        queue.finish(blockResult);
      }
      boolean brief = System.nanoTime() - started < TASK_NANOS;
      size = brief ? Math.min(size * 2, LARGEST_BATCH) : Math.max(1, size / 2);
    }
  }

  private static List<Long> deal(WorkQueue queue, int most) {
    return Stream.generate(queue::deal)
        .limit(most)
        .takeWhile(OptionalLong::isPresent)
        .map(OptionalLong::getAsLong)
        .toList();
  }

  @Override
  public Result explain(FailingRun failingRun, boolean shrinks, Observer observer) {
    String order = WorkerMessages.encode(new WorkerProtocol.ExplainOrder(failingRun, shrinks));
    return WorkerMessages.decode(remote.explain(terms, order), WorkerProtocol.Explained.class)
        .result();
  }
}
