package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import java.time.Duration;
import java.util.stream.Collectors;

/**
 * Finds a test that never ends. Simulated time alone does not show that, since a test may sleep for
 * a year at no cost. So it must have used up both its time and a number of steps.
 */
final class TimeLimit {
  private static final long MOST_STEPS = 500_000;

  /** A step that leaves a thread runnable has used up a slice, which is the work of so many. */
  private static final long BUSY_STEP = 100;

  /** A wait that is longer than this is a way to say "for ever". */
  private static final long HORIZON = Duration.ofDays(3_650).toNanos();

  private final HostProcess process;
  private final long patience;
  private long steps;

  TimeLimit(HostProcess process, Duration patience) {
    this.process = process;
    this.patience = patience.toNanos();
  }

  /** Counts a step, after which nothing happens until a time, and ends the run if that is due. */
  void afterStep(long next) {
    steps += isBusy() ? BUSY_STEP : 1;
    long uptime = process.scheduler.uptime();
    if (next - process.scheduler.now() > HORIZON - uptime) {
      process.fail(failure("the test waits for ever"));
    } else if (steps > MOST_STEPS && uptime > patience) {
      String taken = Text.duration(uptime);
      process.fail(failure("the test has not ended after " + taken + " of simulated time"));
    }
  }

  private boolean isBusy() {
    for (HostThread thread : process.threads) {
      if (thread.status == HostThread.Status.RUNNABLE) {
        return true;
      }
    }
    return false;
  }

  private Failure failure(String headline) {
    return Failure.violation(
        Failure.TEST_ENDS,
        ThreadLog.waits(process).stream()
            .map(wait -> "\n  " + wait)
            .collect(Collectors.joining("", headline, "")));
  }
}
