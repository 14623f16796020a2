package dev.orrery.internal.simulate;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker in this JVM. A thread that hangs is abandoned for a new one. */
public final class ThreadWorker implements Worker {
  private final Layout layout;
  private volatile @Nullable Block block;

  public ThreadWorker(Layout layout) {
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
        block = hung.again(hung.find(hang));
      }
    }
  }

  private boolean runAll(Desk desk) {
    for (Block next = block != null ? block : deal(desk); next != null; next = deal(desk)) {
      block = next;
      long index = next.index;
      desk.finish(next.run(() -> desk.mustStop(index), run -> {}, steps -> desk.count(1, steps)));
    }
    block = null;
    return true;
  }

  private @Nullable Block deal(Desk desk) {
    OptionalLong index = desk.deal();
    return index.isPresent() ? new Block(layout, index.getAsLong(), List.of()) : null;
  }

  @Override
  public Result explain(
      Find find, boolean shrinks, BooleanSupplier interrupted, Consumer<String> progress) {
    return Explainer.of(layout, find, shrinks, interrupted, progress).result();
  }
}
