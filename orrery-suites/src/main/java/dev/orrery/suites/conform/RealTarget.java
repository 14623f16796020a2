package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A real server and real time, with a clock meddled with if a sweep asks for that. */
final class RealTarget implements Target {
  private static final double MILLION = 1e6;

  private final RunningServer server;
  private final ClockWatch watch;
  private final @Nullable Meddling meddling;
  private final @Nullable ServerClock serverClock;
  private final long began = System.nanoTime();
  private final double clientRate;
  private long clientOffset;
  private int operations;

  RealTarget(
      RunningServer server,
      ClockWatch watch,
      @Nullable Meddling meddling,
      @Nullable ServerClock serverClock) {
    this.server = server;
    this.watch = watch;
    this.meddling = meddling;
    this.serverClock = serverClock;
    this.clientRate =
        1 + (meddling == null ? 0 : meddling.driftOf(SimulatedTarget.CLIENT)) / MILLION;
    meddle();
  }

  @Override
  public Reply call(int client, String operation, JsonNode parameters) throws NoReply {
    try {
      return server.call(client, operation, parameters);
    } finally {
      operations++;
      meddle();
    }
  }

  /** Steps as soon as an operation ends, so that the next is prepared by the new time. */
  private void meddle() {
    if (meddling == null || !meddling.stepsBefore(operations)) {
      return;
    }
    if (serverClock == null) {
      clientOffset += meddling.shift().signed();
    } else {
      serverClock.step(meddling.shift());
    }
  }

  @Override
  public void sleep(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep((long) Math.ceil(time.toNanos() / clientRate));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while a step slept");
    }
  }

  @Override
  public long nanoTime() {
    return (long) ((System.nanoTime() - began) * clientRate);
  }

  @Override
  public Instant wallClock() {
    long drifted = (long) ((System.nanoTime() - began) * (clientRate - 1));
    return Instant.now().plusNanos(clientOffset + drifted);
  }

  @Override
  public Optional<String> whyGone() {
    return server.whyGone();
  }

  @Override
  public StepResult ended(StepResult result) {
    return result.outcome() == StepResult.Outcome.FAILED
        ? result.noting(watch.steps().stream().map(ClockWatch.Seen::toString).toList())
        : result;
  }
}
