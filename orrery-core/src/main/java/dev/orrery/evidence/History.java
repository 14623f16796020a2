package dev.orrery.evidence;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Client operations, in the order of their invocation. */
public record History(List<Entry> entries) {
  /** How an operation ended. */
  public enum Ending {
    /** It took effect, once, between its invocation and its end. */
    DONE,
    /** It never took effect. */
    FAILED,
    /** It may take effect at any time after its invocation, or never. */
    UNKNOWN
  }

  /**
   * One operation. Invocations and ends share one sequence of positions, which gives their
   * real-time order.
   *
   * @param process who invoked it
   * @param key the independent object that it concerns, if there are several
   * @param result what it returned, if it is done
   * @param ended the position of its end, or {@link Long#MAX_VALUE} if it has none
   */
  public record Entry(
      String process,
      String function,
      @Nullable Object key,
      @Nullable Object value,
      Ending ending,
      @Nullable Object result,
      long invoked,
      long ended) {}
}
