package dev.orrery.internal.campaign;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.search.random.FailingRun;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A worker in this JVM. A thread that hangs is abandoned for a new one. */
public final class ThreadWorker implements Worker {
  private final CampaignSpec spec;
  private final AuditSampler auditor;
  private volatile @Nullable Block block;

  /** A worker whose auditor is that of all the others in this JVM. */
  public ThreadWorker(CampaignSpec spec, AuditSampler auditor) {
    this.auditor = auditor;
    this.spec = spec;
  }

  @Override
  public void work(WorkQueue queue) {
    boolean done = false;
    while (!done) {
      try {
        done = Watchdog.call(() -> runAll(queue));
      } catch (Watchdog.Hang hang) {
        Block hung = requireNonNull(block);
        FailingRun failingRun = hung.find(hang);
        queue.found(failingRun);
        block = hung.again(failingRun);
      }
    }
  }

  private boolean runAll(WorkQueue queue) {
    for (Block next = block != null ? block : deal(queue); next != null; next = deal(queue)) {
      block = next;
      queue.finish(next.run(new Reporter(queue, next.index)));
    }
    block = null;
    return true;
  }

  private @Nullable Block deal(WorkQueue queue) {
    OptionalLong index = queue.deal();
    return index.isPresent() ? new Block(spec, auditor, index.getAsLong(), List.of()) : null;
  }

  @Override
  public Result explain(FailingRun failingRun, boolean shrinks, Observer observer) {
    return spec.explainer(failingRun, shrinks, observer).result();
  }

  @Override
  public boolean runsHere() {
    return true;
  }

  private record Reporter(WorkQueue queue, long block) implements Block.Listener {
    @Override
    public boolean mustStop() {
      return queue.mustStop(block);
    }

    @Override
    public void found(FailingRun failingRun) {
      queue.found(failingRun);
    }

    @Override
    public void ended(long steps) {
      queue.count(1, steps);
    }
  }

  /** Runs one block by itself, going on past the runs that hang. */
  static BlockResult runToEnd(Block first, Block.Listener listener) {
    for (Block next = first; ; ) {
      Block block = next;
      try {
        return Watchdog.call(() -> block.run(listener));
      } catch (Watchdog.Hang hang) {
        next = block.again(block.find(hang));
      }
    }
  }
}
