package dev.orrery.spark;

import dev.orrery.Result;
import dev.orrery.internal.campaign.BlockResult;
import dev.orrery.internal.campaign.CampaignSpec;
import dev.orrery.internal.campaign.JvmWorker;
import dev.orrery.internal.campaign.Worker;
import dev.orrery.internal.campaign.WorkerProtocol;
import dev.orrery.internal.exec.WorkerMessages;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.run.Catalog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/**
 * What runs on an executor. The system itself runs in worker JVMs beside it, which a crash may take
 * down, which can be patched for hosts, and which see none of Spark's jars. Everything crosses as
 * JSON.
 */
final class Tasks {
  /** Workers between tasks, by campaign. They end when the executor does, as their input closes. */
  private static final Map<String, Queue<JvmWorker>> IDLE = new ConcurrentHashMap<>();

  /** The blocks of one task. */
  private static final class Batch implements Worker.WorkQueue {
    final Deque<Long> blocks;
    final List<String> blockResults = new ArrayList<>();

    Batch(List<Long> blocks) {
      this.blocks = new ArrayDeque<>(blocks);
    }

    @Override
    public OptionalLong deal() {
      return blocks.isEmpty() ? OptionalLong.empty() : OptionalLong.of(blocks.remove());
    }

    @Override
    public boolean mustStop(long block) {
      return false;
    }

    @Override
    public void count(long runs, long steps) {}

    @Override
    public void found(FailingRun failingRun) {}

    @Override
    public void finish(BlockResult blockResult) {
      blockResults.add(WorkerMessages.encode(blockResult));
    }

    @Override
    public void remark(String text) {
      System.err.println("orrery: " + text);
    }
  }

  private Tasks() {}

  static List<String> blockResult(String terms, List<Long> blocks) {
    return withWorker(
        terms,
        worker -> {
          Batch batch = new Batch(blocks);
          worker.work(batch);
          return batch.blockResults;
        });
  }

  static String explain(String terms, String order) {
    WorkerProtocol.ExplainOrder wanted =
        WorkerMessages.decode(order, WorkerProtocol.ExplainOrder.class);
    Result result =
        withWorker(
            terms,
            worker -> worker.explain(wanted.failingRun(), wanted.shrinks(), Worker.Observer.NONE));
    return WorkerMessages.encode(new WorkerProtocol.Explained(result));
  }

  private static <T> T withWorker(String terms, Function<JvmWorker, T> work) {
    Queue<JvmWorker> idle = IDLE.computeIfAbsent(terms, key -> new ConcurrentLinkedQueue<>());
    JvmWorker worker =
        Objects.requireNonNullElseGet(
            idle.poll(),
            () ->
                new JvmWorker(
                    WorkerMessages.decode(terms, CampaignSpec.Terms.class).spec(Catalog::find), 1));
    try {
      T result = work.apply(worker);
      idle.add(worker);
      return result;
    } catch (RuntimeException e) {
      worker.close();
      throw e;
    }
  }
}
