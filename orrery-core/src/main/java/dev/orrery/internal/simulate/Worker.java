package dev.orrery.internal.simulate;

import dev.orrery.Result;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs a campaign's blocks and explains its failures, on a thread, in a JVM or on a cluster. */
public interface Worker extends AutoCloseable {
  /** Where a worker gets blocks, and hands in what came of them. Any thread may call it. */
  interface Desk {
    /** The index of a block to run, unless there are no more. */
    OptionalLong deal();

    /** Whether a block that has been dealt should be cut short. */
    boolean mustStop(long block);

    /** Counts work for the progress line. */
    void count(long runs, long steps);

    /** Takes a failure as soon as it is seen. */
    void found(Find find);

    void finish(Harvest harvest);

    /** Tells the user of something that does not change the result. */
    void remark(String text);
  }

  /**
   * Follows the explaining of a failure.
   *
   * @param found takes each smaller run of it, and each other failure that is met
   */
  record Observer(BooleanSupplier interrupted, Consumer<String> progress, Consumer<Find> found) {
    /** Never interrupts, and hears nothing. */
    public static final Observer NONE = new Observer(() -> false, line -> {}, find -> {});
  }

  /** Whether its runs are made in this JVM, and so could share state with another worker's. */
  default boolean runsHere() {
    return false;
  }

  /** Runs blocks until the desk has no more. */
  void work(Desk desk);

  /** Runs a failure again for its trace, having shrunk it if asked to. */
  Result explain(Find find, boolean shrinks, Observer observer);

  @Override
  default void close() {}
}
