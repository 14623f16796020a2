package dev.orrery.spark;

import dev.orrery.Result;
import dev.orrery.internal.simulate.Exchange;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.simulate.Harvest;
import dev.orrery.internal.simulate.JvmWorker;
import dev.orrery.internal.simulate.Layout;
import dev.orrery.internal.simulate.Records;
import dev.orrery.internal.simulate.Worker;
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
  private static final class Batch implements Worker.Desk {
    final Deque<Long> blocks;
    final List<String> harvests = new ArrayList<>();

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
    public void found(Find find) {}

    @Override
    public void finish(Harvest harvest) {
      harvests.add(Records.write(harvest));
    }

    @Override
    public void remark(String text) {
      System.err.println("orrery: " + text);
    }
  }

  private Tasks() {}

  static List<String> harvest(String terms, List<Long> blocks) {
    return withWorker(
        terms,
        worker -> {
          Batch batch = new Batch(blocks);
          worker.work(batch);
          return batch.harvests;
        });
  }

  static String explain(String terms, String order) {
    Exchange.ExplainOrder wanted = Records.read(order, Exchange.ExplainOrder.class);
    Result result =
        withWorker(
            terms, worker -> worker.explain(wanted.find(), wanted.shrinks(), Worker.Observer.NONE));
    return Records.write(Exchange.Explained.of(result));
  }

  private static <T> T withWorker(String terms, Function<JvmWorker, T> work) {
    Queue<JvmWorker> idle = IDLE.computeIfAbsent(terms, key -> new ConcurrentLinkedQueue<>());
    JvmWorker worker =
        Objects.requireNonNullElseGet(
            idle.poll(),
            () -> new JvmWorker(Records.read(terms, Layout.Terms.class).layout(Catalog::find), 1));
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
