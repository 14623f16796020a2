package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import dev.orrery.jvm.internal.memory.Site;
import java.time.Duration;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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

  private record StaleRead(HostThread thread, Site site, long time) {}

  private final HostProcess process;
  private final long patience;
  private long busySteps;
  private long idleSteps;
  private @Nullable StaleRead lastStale;

  TimeLimit(HostProcess process, Duration patience) {
    this.process = process;
    this.patience = patience.toNanos();
  }

  /** Counts a step, after which nothing happens until a time, and ends the run if that is due. */
  void afterStep(long next) {
    if (isBusy()) {
      busySteps += BUSY_STEP;
    } else {
      idleSteps++;
    }
    long uptime = process.scheduler.uptime();
    if (next - process.scheduler.now() > HORIZON - uptime) {
      process.fail(Failure.violation(Failure.TEST_ENDS, "the test waits for ever" + threads()));
    } else if (busySteps + idleSteps > MOST_STEPS && uptime > patience) {
      process.fail(overdue("after " + Text.duration(uptime) + " of simulated time"));
    }
  }

  /** Notes that a thread has missed a write again, and is to go on missing it. */
  void readStale(HostThread thread, Site site) {
    lastStale = new StaleRead(thread, site, process.scheduler.now());
  }

  /** A long computation may be just that, so it gets no verdict. */
  private Failure overdue(String when) {
    String advice = ". " + advice() + threads();
    return busySteps > idleSteps
        ? Failure.fatal(Failure.TOO_MUCH_WORK, "the test is still computing " + when + advice)
        : Failure.violation(Failure.TEST_ENDS, "the test has not ended " + when + advice);
  }

  /** Such a run is too long to be shrunk, so nothing else would show a stale read. */
  private String advice() {
    if (lastStale == null || lastStale.time < lastStale.thread.blockedAt) {
      return "If it needs longer, set its parameter 'patience'";
    }
    return "Thread \""
        + lastStale.thread.thread.getName()
        + "\" keeps reading a stale value of "
        + lastStale.site.place()
        + ", as Java allows. Make that volatile";
  }

  private boolean isBusy() {
    for (HostThread thread : process.threads) {
      if (thread.status == HostThread.Status.RUNNABLE) {
        return true;
      }
    }
    return false;
  }

  private String threads() {
    return ThreadLog.waits(process).stream()
        .map(wait -> "\n  " + wait)
        .collect(Collectors.joining());
  }
}
