package dev.orrery.internal.exec;

import dev.orrery.Verdict;
import dev.orrery.internal.util.code.StackTraces;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Deals with a call to {@code System.exit} in a node, a property or a definition. The JVM cannot be
 * kept from ending, but it can wait for the driver to report the call, and end with a failing
 * status.
 */
public final class ExitGuard {
  private static final Duration TIME_TO_REPORT = Duration.ofSeconds(10);

  private static final AtomicBoolean INSTALLED = new AtomicBoolean();
  private static volatile boolean shuttingDown;

  private ExitGuard() {}

  /** Whether the JVM is ending because the system under test has called {@code System.exit}. */
  public static boolean wasCalled() {
    return caller().isPresent();
  }

  static void install() {
    if (!INSTALLED.get() && !INSTALLED.getAndSet(true)) {
      try {
        Runtime.getRuntime()
            .addShutdownHook(new Thread(ExitGuard::holdUpExit, "orrery-exit-guard"));
      } catch (IllegalStateException e) {
        // A signal has already begun the shutdown, and its status is no pass.
      }
    }
  }

  static boolean isExiting(Thread thread) {
    return shuttingDown && isInExit(thread.getStackTrace());
  }

  static String complaint(Thread thread) {
    return "the system calls System.exit, which would end the test itself. In a node, use"
        + " context.exit(status)"
        + StackTraces.lines(StackTraces.userFrames(thread.getStackTrace()));
  }

  private static void holdUpExit() {
    shuttingDown = true;
    caller()
        .ifPresent(
            thread -> {
              LockSupport.parkNanos(TIME_TO_REPORT.toNanos());
              System.err.println("orrery: " + complaint(thread));
              Runtime.getRuntime().halt(Verdict.ERROR.exitStatus());
            });
  }

  private static Optional<Thread> caller() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(each -> each.getKey() instanceof Watchdog.Watched<?> && isInExit(each.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static boolean isInExit(StackTraceElement[] stack) {
    return Stream.of(stack)
        .anyMatch(
            frame ->
                frame.getClassName().equals("java.lang.Shutdown")
                    && frame.getMethodName().equals("exit"));
  }
}
