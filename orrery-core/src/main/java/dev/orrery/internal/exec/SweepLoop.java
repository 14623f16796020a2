package dev.orrery.internal.exec;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * The loop of every sweep, simulated or real. It tries numbered cases in parallel, takes their
 * results in order, ends at a case that hangs, and remembers whether it was cut short, since a
 * sweep that left cases out has not passed.
 */
public final class SweepLoop {
  /** The cases of one pass, and what becomes of their results. */
  public interface Cases<T> {
    /** Tries one. Called from several threads at once. */
    T run(int index);

    /** What stands for a case in which a step never ended. No later case is accepted. */
    T hung(int index, Watchdog.Hang hang);

    /** Takes the next result, one at a time, and says whether more are wanted. */
    boolean accept(int index, T result);
  }

  private final int workers;
  private final long nanos;
  private final BooleanSupplier interrupted;
  private final long started = System.nanoTime();
  private volatile boolean cutShort;

  /** A loop that may take so much real time, from now. */
  public SweepLoop(int workers, long nanos, BooleanSupplier interrupted) {
    this.workers = workers;
    this.nanos = nanos;
    this.interrupted = interrupted;
  }

  /** Tries the cases from 0 until all are done, no more are wanted or the sweep must stop. */
  public <T> void pass(int count, Cases<T> cases) {
    new OrderedPool<T>(
            count, index -> mustStop(), (index, result) -> cases.accept((int) index, result))
        .run(
            workers,
            index -> cases.run((int) index),
            (index, hang) -> cases.hung(index.intValue(), hang));
  }

  /** Whether to leave out the work that is next. Once it has said so, the sweep is cut short. */
  public boolean mustStop() {
    if (interrupted.getAsBoolean() || System.nanoTime() - started >= nanos) {
      cutShort = true;
    }
    return cutShort;
  }

  /** Does work that an interruption cancels, and cuts the sweep short if one does. */
  public void cancellably(Runnable work) {
    try {
      work.run();
    } catch (CancellationException e) {
      cutShort = true;
    }
  }

  /** Whether any work has been left out. */
  public boolean isCutShort() {
    return cutShort;
  }

  /** The reading of {@link System#nanoTime()} at which the sweep began. */
  public long started() {
    return started;
  }
}
