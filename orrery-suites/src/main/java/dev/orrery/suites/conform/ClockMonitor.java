package dev.orrery.suites.conform;

import static java.time.Duration.ofMillis;

import dev.orrery.internal.runs.clock.ClockShift;
import dev.orrery.internal.util.values.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Detects steps of the machine's own wall clock, by comparing it with the monotonic one. */
final class ClockMonitor implements AutoCloseable {
  /** A smaller change cannot be told from the time that a comparison takes. */
  private static final long SMALLEST = ofMillis(2).toNanos();

  private static final long INTERVAL = ofMillis(10).toNanos();

  /**
   * A step that was seen.
   *
   * @param after nanoseconds since the monitor began
   * @param at what the wall clock read just afterwards
   */
  record ClockStep(long after, Instant at, long nanos) {
    @Override
    public String toString() {
      return "the machine's wall clock stepped %s, %s into the run, to %s"
          .formatted(
              ClockShift.step(nanos).amountText(),
              Text.moment(after),
              at.truncatedTo(ChronoUnit.MILLIS));
    }
  }

  private final Supplier<Instant> wall;
  private final LongSupplier monotonic;
  private final long began;
  private final List<ClockStep> seen = new ArrayList<>();

  /** What the wall clock read when the monitor began, going by the last comparison. */
  private @Nullable Instant origin;

  private volatile boolean closed;

  ClockMonitor(Supplier<Instant> wall, LongSupplier monotonic) {
    this.wall = wall;
    this.monotonic = monotonic;
    this.began = monotonic.getAsLong();
  }

  /** A monitor on the machine's clocks. */
  static ClockMonitor ofMachine() {
    return new ClockMonitor(Instant::now, System::nanoTime);
  }

  /** Compares now, and then in the background until it is closed. */
  void start() {
    compare();
    Thread thread =
        new Thread(
            () -> {
              while (!closed) {
                LockSupport.parkNanos(INTERVAL);
                compare();
              }
            },
            "orrery-clock-monitor");
    thread.setDaemon(true);
    thread.start();
  }

  /** Every step so far. */
  synchronized List<ClockStep> steps() {
    compare();
    return List.copyOf(seen);
  }

  private synchronized void compare() {
    long before = monotonic.getAsLong();
    Instant reading = wall.get();
    // A thread that lost its core between the readings would mistake the pause for a step.
    if (monotonic.getAsLong() - before < SMALLEST / 2) {
      Instant implied = reading.minusNanos(before - began);
      long change = origin == null ? 0 : Duration.between(origin, implied).toNanos();
      if (Math.abs(change) >= SMALLEST) {
        seen.add(new ClockStep(before - began, reading, change));
      }
      origin = implied;
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
