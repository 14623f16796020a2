package dev.orrery.internal.campaign;

import dev.orrery.Result;
import dev.orrery.internal.search.random.FailingRun;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs a campaign's blocks and explains its failures, on a thread, in a JVM or on a cluster. */
public interface Worker extends AutoCloseable {
  /** Where a worker gets blocks, and hands in what came of them. Any thread may call it. */
  interface WorkQueue {
    /** The index of a block to run, unless there are no more. */
    OptionalLong deal();

    /** Whether a block that has been dealt should be cut short. */
    boolean mustStop(long block);

    /** Counts work for the progress line. */
    void count(long runs, long steps);

    /** Takes a failure as soon as it is seen. */
    void found(FailingRun failingRun);

    void finish(BlockResult blockResult);

    /** Tells the user of something that does not change the result. */
    void remark(String text);
  }

  /**
   * Follows the explaining of a failure.
   *
   * @param found takes each smaller run of it, and each other failure that is met
   */
  record Observer(
      BooleanSupplier interrupted, Consumer<String> progress, Consumer<FailingRun> found) {
    /** Never interrupts, and hears nothing. */
    public static final Observer NONE = new Observer(() -> false, line -> {}, failingRun -> {});
  }

  /** Whether its runs are made in this JVM, and so could share state with another worker's. */
  default boolean runsHere() {
    return false;
  }

  /** Runs blocks until the desk has no more. */
  void work(WorkQueue queue);

  /** Runs a failure again for its trace, having shrunk it if asked to. */
  Result explain(FailingRun failingRun, boolean shrinks, Observer observer);

  @Override
  default void close() {}
}
