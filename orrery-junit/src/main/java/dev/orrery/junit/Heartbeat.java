package dev.orrery.junit;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Passes on a line of progress now and then, so that a long search does not look like a hang. */
final class Heartbeat implements Consumer<String> {
  private static final long PERIOD = Duration.ofSeconds(15).toNanos();

  private final LongSupplier clock;
  private final Consumer<String> out;
  private long last;

  Heartbeat(LongSupplier clock, Consumer<String> out) {
    this.clock = clock;
    this.out = out;
    this.last = clock.getAsLong();
  }

  @Override
  public synchronized void accept(String line) {
    long now = clock.getAsLong();
    if (now - last >= PERIOD) {
      last = now;
      out.accept(line);
    }
  }
}
