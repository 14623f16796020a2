package dev.orrery.cases.threads;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** What the programs share. */
final class Threads {
  /** A thread's code. */
  interface Body {
    void run() throws Exception;
  }

  private Threads() {}

  static Thread start(Body body) {
    return Thread.ofPlatform()
        .start(
            () -> {
              try {
                body.run();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            });
  }

  /** Runs each in a thread of its own, and waits for all. */
  static void together(Body... bodies) throws InterruptedException {
    together(List.of(bodies));
  }

  static void together(List<Body> bodies) throws InterruptedException {
    for (Thread thread : bodies.stream().map(Threads::start).toList()) {
      thread.join();
    }
  }

  /** Runs one body in many threads, and another in one that starts last. */
  static void amongMany(int count, Body many, Body last) throws InterruptedException {
    together(Stream.concat(Collections.nCopies(count, many).stream(), Stream.of(last)).toList());
  }

  /** The body under a lock if it is fixed, and else as it is. */
  static Body guardedIf(boolean fixed, Object lock, Body body) {
    return !fixed
        ? body
        : () -> {
          synchronized (lock) {
            body.run();
          }
        };
  }
}
