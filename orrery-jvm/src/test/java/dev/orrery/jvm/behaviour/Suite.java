package dev.orrery.jvm.behaviour;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Cases of JDK behaviour that must hold on the stock JVM and in a host alike. Each public method of
 * a subclass is one case.
 */
public abstract class Suite {
  /** Code that may throw. */
  interface Work {
    void run() throws Exception;
  }

  /** A folder that the case may fill. */
  Path folder;

  /** The names of a suite's cases. */
  public static List<String> cases(Class<? extends Suite> suite) {
    return Stream.of(suite.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .map(Method::getName)
        .sorted()
        .toList();
  }

  /** Runs one case. */
  public static void run(Class<? extends Suite> suite, String name, Path folder) throws Exception {
    Suite instance = suite.getConstructor().newInstance();
    instance.folder = folder;
    suite.getMethod(name).invoke(instance);
  }

  /** Starts a thread, and gives the means to wait for it and to see what it threw. */
  static Running start(Work work) {
    return start(Thread.ofPlatform().daemon(), work);
  }

  static Running start(Thread.Builder builder, Work work) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    Runnable body =
        () -> {
          try {
            work.run();
            outcome.complete(null);
          } catch (Throwable thrown) {
            outcome.completeExceptionally(thrown);
          }
        };
    return new Running(builder.start(body), outcome);
  }

  record Running(Thread thread, CompletableFuture<Void> outcome) {
    void finish() throws Exception {
      outcome.get(1, TimeUnit.MINUTES);
      thread.join();
    }

    @SuppressWarnings("ThreadPriorityCheck")
    void awaitState(Thread.State state) {
      while (thread.getState() != state) {
        Thread.yield();
      }
    }
  }
}
