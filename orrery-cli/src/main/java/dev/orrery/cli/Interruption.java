package dev.orrery.cli;

import dev.orrery.internal.exec.ExitGuard;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ctrl-C: a search that has asked for it is told to stop, and given time to save what it found. */
final class Interruption {
  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final CountDownLatch FINISHED = new CountDownLatch(1);
  private static volatile boolean wanted;
  private static volatile boolean requested;
  private static volatile @Nullable Thread blocking;
  private static volatile int status = ExitStatus.ERROR;

  private Interruption() {}

  static void install() {
    Runtime.getRuntime().addShutdownHook(new Thread(Interruption::windDown));
  }

  /** Whether the user has interrupted. Taking this makes Ctrl-C wait for the command to end. */
  static BooleanSupplier signal() {
    wanted = true;
    return () -> requested;
  }

  /** Does work that blocks. Ctrl-C interrupts its thread, and waits for it to tidy up. */
  static <T> T interrupting(Supplier<T> work) {
    wanted = true;
    blocking = Thread.currentThread();
    try {
      return work.get();
    } finally {
      blocking = null;
      Thread.interrupted();
    }
  }

  static void exit(int finalStatus) {
    status = finalStatus;
    FINISHED.countDown();
    System.exit(finalStatus);
  }

  private static void windDown() {
    // If the system under test has begun the shutdown, the command goes on and reports that.
    boolean bySystem = FINISHED.getCount() > 0 && ExitGuard.wasCalled();
    if ((wanted || bySystem) && FINISHED.getCount() > 0) {
      requested = !bySystem;
      Optional.ofNullable(blocking).ifPresent(Thread::interrupt);
      try {
        if (FINISHED.await(GRACE.toSeconds(), TimeUnit.SECONDS)) {
          // The status would otherwise be that of the signal, and not of the verdict.
          Runtime.getRuntime().halt(status);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
