package dev.orrery.internal.simulate;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A worker in this JVM. A thread that hangs is abandoned for a new one. */
public final class ThreadWorker implements Worker {
  private final Layout layout;
  private final Auditor auditor;
  private volatile @Nullable Block block;

  /** A worker whose auditor is that of all the others in this JVM. */
  public ThreadWorker(Layout layout, Auditor auditor) {
    this.auditor = auditor;
    this.layout = layout;
  }

  @Override
  public void work(Desk desk) {
    boolean done = false;
    while (!done) {
      try {
        done = Watchdog.call(() -> runAll(desk));
      } catch (Watchdog.Hang hang) {
        Block hung = requireNonNull(block);
        Find find = hung.find(hang);
        desk.found(find);
        block = hung.again(find);
      }
    }
  }

  private boolean runAll(Desk desk) {
    for (Block next = block != null ? block : deal(desk); next != null; next = deal(desk)) {
      block = next;
      desk.finish(next.run(new Reporter(desk, next.index)));
    }
    block = null;
    return true;
  }

  private @Nullable Block deal(Desk desk) {
    OptionalLong index = desk.deal();
    return index.isPresent() ? new Block(layout, auditor, index.getAsLong(), List.of()) : null;
  }

  @Override
  public Result explain(Find find, boolean shrinks, Observer observer) {
    return Explainer.of(layout, find, shrinks, observer).result();
  }

  @Override
  public boolean runsHere() {
    return true;
  }

  private record Reporter(Desk desk, long block) implements Block.Listener {
    @Override
    public boolean mustStop() {
      return desk.mustStop(block);
    }

    @Override
    public void found(Find find) {
      desk.found(find);
    }

    @Override
    public void ended(long steps) {
      desk.count(1, steps);
    }
  }

  /** Runs one block by itself, going on past the runs that hang. */
  static Harvest runToEnd(Block first, Block.Listener listener) {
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
