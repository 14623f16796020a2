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

    void finish(Harvest harvest);

    /** Tells the user of something that does not change the result. */
    void remark(String text);
  }

  /** Runs blocks until the desk has no more. */
  void work(Desk desk);

  /** Runs a failure again for its trace, having shrunk it if asked to. */
  Result explain(
      Find find, boolean shrinks, BooleanSupplier interrupted, Consumer<String> progress);

  @Override
  default void close() {}
}
