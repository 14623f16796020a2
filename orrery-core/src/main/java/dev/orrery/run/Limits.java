package dev.orrery.run;

import dev.orrery.BadInputException;
import java.util.function.BooleanSupplier;

/** Checks the limits that searches are given. */
final class Limits {
  private static final int MOST_WORKERS = 1024;

  private Limits() {}

  static long positive(String what, long value) {
    if (value < 1) {
      throw new BadInputException(what + " must be at least 1, not " + value);
    }
    return value;
  }

  static int workers(int workers) {
    if (workers < 1 || workers > MOST_WORKERS) {
      throw new BadInputException("workers must be from 1 to " + MOST_WORKERS + ", not " + workers);
    }
    return workers;
  }

  /** Also stops when the calling thread is interrupted, as by a test's time-out. */
  static BooleanSupplier orInterrupt(BooleanSupplier stop) {
    Thread caller = Thread.currentThread();
    return () -> stop.getAsBoolean() || caller.isInterrupted();
  }
}
