package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.patch.Hook;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** Every clock of the JDK. */
public final class ClockHooks {
  private ClockHooks() {}

  @Hook("java/lang/System.nanoTime")
  public static long nanoTime(HostThread caller) {
    return caller.process.scheduler.readClock(caller);
  }

  @Hook("java/lang/System.currentTimeMillis")
  public static long millis(HostThread caller) {
    return wallClock(caller).toEpochMilli();
  }

  @Hook("jdk/internal/misc/VM.getNanoTimeAdjustment")
  public static long nanosSince(HostThread caller, long epochSecond) {
    Instant now = wallClock(caller);
    long seconds = now.getEpochSecond() - epochSecond;
    return Math.abs(seconds) >= 1L << 32 ? -1 : seconds * 1_000_000_000 + now.getNano();
  }

  @Hook("sun/management/VMManagementImpl.getUptime")
  public static long uptime(HostThread caller) {
    return caller.process.scheduler.uptime() / 1_000_000;
  }

  @Hook("sun/management/RuntimeImpl.getStartTime")
  public static long startTime(HostThread caller) {
    return millis(caller) - uptime(caller);
  }

  static Instant wallClock(HostThread caller) {
    Scheduler scheduler = caller.process.scheduler;
    long lead = scheduler.readClock(caller) - scheduler.now();
    return caller.process.context.wallClock().plusNanos(lead);
  }

  /** The time from one instant to another, cut off where it would overflow. */
  static long nanosBetween(Instant from, Instant to) {
    return TimeUnit.NANOSECONDS.convert(Duration.between(from, to));
  }
}
