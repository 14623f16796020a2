package dev.orrery.linux.internal.process;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The signals that wait for a thread, or for any thread of a process. Only real-time signals queue.
 */
public final class PendingSignals {
  private static final int FIRST_REAL_TIME = 32;

  private final List<Signal> signals = new ArrayList<>(0);
  private long mask;
  private long arrivals;

  /** Which are there. */
  public long mask() {
    return mask;
  }

  /** How many have ever come. */
  public long arrivals() {
    return arrivals;
  }

  /** Whether this very signal is there, or another into which it would merge. */
  boolean holds(Signal signal) {
    return signal.number() >= FIRST_REAL_TIME
        ? signals.contains(signal)
        : (mask & Signal.bit(signal.number())) != 0;
  }

  void add(Signal signal) {
    arrivals++;
    if (signal.number() >= FIRST_REAL_TIME || !holds(signal)) {
      signals.add(signal);
      mask |= Signal.bit(signal.number());
    }
  }

  /** Takes the lowest of some signals, if one is there. */
  public @Nullable Signal take(long wanted) {
    if ((mask & wanted) == 0) {
      return null;
    }
    int number = Long.numberOfTrailingZeros(mask & wanted) + 1;
    Signal taken =
        signals.stream().filter(signal -> signal.number() == number).findFirst().orElseThrow();
    signals.remove(taken);
    mask =
        signals.stream()
            .mapToLong(signal -> Signal.bit(signal.number()))
            .reduce(0, (a, b) -> a | b);
    return taken;
  }
}
