package dev.orrery.spark;

import dev.orrery.BadInputException;
import dev.orrery.internal.campaign.BatchWorker;
import dev.orrery.internal.campaign.RemoteTasks;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.run.Catalog;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Does a worker's tasks on the cluster, each as a job of one task. Spark runs a task again if its
 * executor is lost.
 */
final class SparkJobs implements BatchWorker.Remote {
  /** Each executor has its own, which keeps worker JVMs from one task to the next. */
  private static final RemoteTasks ON_EXECUTOR = new RemoteTasks(Catalog::find);

  /** It must capture nothing but its arguments. */
  private interface Task<T> extends Supplier<T>, Serializable {}

  private final JavaSparkContext spark;

  SparkJobs(JavaSparkContext spark) {
    this.spark = spark;
  }

  @Override
  public List<String> run(String terms, List<Long> blocks) {
    return onCluster(() -> ON_EXECUTOR.run(terms, blocks));
  }

  @Override
  public String explain(String terms, String order) {
    return onCluster(() -> ON_EXECUTOR.explain(terms, order));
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
