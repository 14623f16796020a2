package dev.orrery.internal.campaign;

import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.internal.exec.WorkerMessages;
import dev.orrery.internal.search.random.FailingRun;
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
 * The tasks that a {@link BatchWorker} has another machine do. The system itself runs in worker
 * JVMs beside the caller, which a crash may take down, which can be patched for hosts, and which
 * see none of the cluster's own jars.
 */
public final class RemoteTasks implements BatchWorker.Remote {
  /** Workers between tasks, by campaign. They end when this JVM does, as their input closes. */
  private final Map<String, Queue<JvmWorker>> idleWorkers = new ConcurrentHashMap<>();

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

  private final Function<String, SystemDefinition> systems;

  /** Finds a campaign's system by its name with this function. */
  public RemoteTasks(Function<String, SystemDefinition> systems) {
    this.systems = systems;
  }

  @Override
  public List<String> run(String terms, List<Long> blocks) {
    return withWorker(
        terms,
        worker -> {
          Batch batch = new Batch(blocks);
          worker.work(batch);
          return batch.blockResults;
        });
  }

  @Override
  public String explain(String terms, String order) {
    WorkerProtocol.ExplainOrder wanted =
        WorkerMessages.decode(order, WorkerProtocol.ExplainOrder.class);
    Result result =
        withWorker(
            terms,
            worker -> worker.explain(wanted.failingRun(), wanted.shrinks(), Worker.Observer.NONE));
    return WorkerMessages.encode(new WorkerProtocol.Explained(result));
  }

  private <T> T withWorker(String terms, Function<JvmWorker, T> work) {
    Queue<JvmWorker> idle =
        idleWorkers.computeIfAbsent(terms, key -> new ConcurrentLinkedQueue<>());
    JvmWorker worker =
        Objects.requireNonNullElseGet(
            idle.poll(),
            () ->
                new JvmWorker(
                    WorkerMessages.decode(terms, CampaignSpec.Terms.class).spec(systems), 1));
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
