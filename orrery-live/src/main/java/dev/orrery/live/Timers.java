package dev.orrery.live;

import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A live node's named timers. Postponing one, as protocols do for each message, costs a field
 * write.
 */
final class Timers {
  /**
   * Timers beyond this, which is 73 years, are as good as never; it keeps sums from overflowing.
   */
  private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE / 4);

  private static final class Timer {
    long due;
    long wakeUp;
    @Nullable Future<?> task;
  }

  private final EventLoop loop;
  private final Consumer<String> fire;
  private final Map<String, Timer> timers = new HashMap<>();

  Timers(EventLoop loop, Consumer<String> fire) {
    this.loop = loop;
    this.fire = fire;
  }

  static long nanos(Duration delay) {
    return delay.isNegative() ? 0 : (delay.compareTo(LONGEST) > 0 ? LONGEST : delay).toNanos();
  }

  void set(String name, long delayNanos) {
    Timer timer = timers.computeIfAbsent(name, unused -> new Timer());
    timer.due = System.nanoTime() + delayNanos;
    if (timer.task == null || timer.due - timer.wakeUp < 0) {
      schedule(name, timer);
    }
  }

  void cancel(String name) {
    Timer timer = timers.remove(name);
    if (timer != null && timer.task != null) {
      timer.task.cancel(false);
    }
  }

  private void schedule(String name, Timer timer) {
    if (timer.task != null) {
      timer.task.cancel(false);
    }
    timer.wakeUp = timer.due;
    timer.task =
        loop.schedule(() -> wake(name, timer), timer.due - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  private void wake(String name, Timer timer) {
    timer.task = null;
    if (timer.due - System.nanoTime() > 0) {
      schedule(name, timer);
    } else {
      timers.remove(name);
      fire.accept(name);
    }
  }
}
