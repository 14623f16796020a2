package dev.orrery.spark;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.internal.simulate.Exchange;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.simulate.Harvest;
import dev.orrery.internal.simulate.Layout;
import dev.orrery.internal.simulate.Records;
import dev.orrery.internal.simulate.Worker;
import dev.orrery.internal.world.Refusal;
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

  SparkWorker(JavaSparkContext spark, Layout layout) {
    this.spark = spark;
    this.terms = Records.write(layout.terms());
  }

  @Override
  public void work(Desk desk) {
    int size = 1;
    for (List<Long> batch = deal(desk, size); !batch.isEmpty(); batch = deal(desk, size)) {
      long started = System.nanoTime();
      for (String line : onCluster(harvesting(terms, batch))) {
        Harvest harvest = Records.read(line, Harvest.class);
        desk.count(harvest.runs(), harvest.events());
        desk.finish(harvest);
      }
      boolean brief = System.nanoTime() - started < TASK_NANOS;
      size = brief ? Math.min(size * 2, LARGEST_BATCH) : Math.max(1, size / 2);
    }
  }

  private static List<Long> deal(Desk desk, int most) {
    return Stream.generate(desk::deal)
        .limit(most)
        .takeWhile(OptionalLong::isPresent)
        .map(OptionalLong::getAsLong)
        .toList();
  }

  @Override
  public Result explain(Find find, boolean shrinks, Observer observer) {
    String order = Records.write(new Exchange.ExplainOrder(find, shrinks));
    return Records.read(onCluster(explaining(terms, order)), Exchange.Explained.class).result();
  }

  // These are static so that a task takes nothing with it but its arguments.

  private static Task<List<String>> harvesting(String terms, List<Long> blocks) {
    return () -> Tasks.harvest(terms, blocks);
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
      throw new Refusal("a task failed on the cluster: " + cause.getMessage());
    }
  }
}
