package dev.orrery.spark;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.internal.campaign.BlockResult;
import dev.orrery.internal.campaign.CampaignSpec;
import dev.orrery.internal.campaign.Worker;
import dev.orrery.internal.campaign.WorkerProtocol;
import dev.orrery.internal.exec.WorkerMessages;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.spi.RefusedException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Keeps one of the cluster's cores busy, with one job of one task at a time. Spark runs the task
 * again if its executor is lost, and only what a task returns is counted, so nothing counts twice.
 */
final class SparkWorker implements Worker {
  /** Batches double until a task takes this long, so that scheduling costs little. */
  private static final long TASK_NANOS = Duration.ofSeconds(2).toNanos();

  private static final int LARGEST_BATCH = 256;

  private interface Task<T> extends Supplier<T>, Serializable {}

  private final JavaSparkContext spark;
  private final String terms;

  SparkWorker(JavaSparkContext spark, CampaignSpec spec) {
    this.spark = spark;
    this.terms = WorkerMessages.encode(spec.terms());
  }

  @Override
  public void work(WorkQueue queue) {
    int size = 1;
    for (List<Long> batch = deal(queue, size); !batch.isEmpty(); batch = deal(queue, size)) {
      long started = System.nanoTime();
      for (String line : onCluster(harvesting(terms, batch))) {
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
    return WorkerMessages.decode(
            onCluster(explaining(terms, order)), WorkerProtocol.Explained.class)
        .result();
  }

  // These are static so that a task takes nothing with it but its arguments.

  private static Task<List<String>> harvesting(String terms, List<Long> blocks) {
    return () -> Tasks.blockResult(terms, blocks);
  }

  private static Task<String> explaining(String terms, String order) {
    return () -> Tasks.explain(terms, order);
  }

  private <T> T onCluster(Task<T> task) {
    try {
      return spark.parallelize(List.of(0), 1).map(only -> task.get()).collect().get(0);
    } catch (Exception e) {
      // Scala throws SparkException without declaring it.
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof BadInputException bad) {
        throw bad;
      }
      throw new RefusedException("a task failed on the cluster: " + cause.getMessage());
    }
  }
}
