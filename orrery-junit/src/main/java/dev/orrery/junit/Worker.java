package dev.orrery.junit;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.exec.WorkerJvm;
import dev.orrery.junit.internal.TestNames;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/**
 * The JVM in which tests with hosts run. It is started for the first, and kept for the rest. A test
 * is sent as its JUnit id, and runs there from its {@code @BeforeAll} to its {@code @AfterAll}.
 */
final class Worker {
  /** The unique ids of tests to run, and the configuration to run them with. */
  record Request(List<String> tests, Map<String, String> configuration) {}

  /** What the worker says. */
  sealed interface Reply {}

  record Began(String id, String displayName) implements Reply {}

  record Ended(String id, @Nullable Thrown thrown) implements Reply {}

  /** What was thrown outside any test, and whether the worker has grown too big to keep. */
  record Done(@Nullable Thrown thrown, boolean retires) implements Reply {}

  /** Follows the tests of a request. Each that has begun is ended, even if the worker dies. */
  interface Observer {
    default void began(String id, String displayName) {}

    void ended(String id, String displayName, @Nullable Throwable thrown);
  }

  /** A class from each jar that runs tests. Build tools keep some of them off the class path. */
  private static final List<String> PLATFORM =
      List.of(
          "org.junit.platform.launcher.Launcher",
          "org.junit.platform.engine.TestEngine",
          "org.junit.jupiter.engine.JupiterTestEngine");

  private static @Nullable WorkerJvm<Reply> current;

  private Worker() {}

  /** Runs a test in the worker, and throws what it throws there. */
  static void run(ExtensionContext context) throws Throwable {
    run(context.getUniqueId(), RunningPlans.settings(context::getConfigurationParameter));
  }

  /** The same for the test with a unique id. */
  static void run(String test, Map<String, String> configuration) throws Throwable {
    List<Throwable> all = new ArrayList<>();
    try {
      run(
          List.of(test),
          configuration,
          (id, name, thrown) -> Optional.ofNullable(thrown).ifPresent(all::add));
    } catch (Throwable outside) {
      // A failure of the test comes before one of its class, and that before a skipped test.
      all.removeIf(TestAbortedException.class::isInstance);
      all.add(outside);
    }
    if (!all.isEmpty()) {
      throw all.get(0);
    }
  }

  /** Runs tests in the worker, and throws what is thrown there outside any of them. */
  static synchronized void run(
      List<String> tests, Map<String, String> configuration, Observer observer) throws Throwable {
    WorkerJvm<Reply> worker = current != null && current.isAlive() ? current : start();
    current = null;
    Map<String, String> running = new HashMap<>();
    Done done;
    try {
      worker.send(
          new Request(tests.stream().map(TestNames::withoutSuites).toList(), configuration));
      done = follow(worker, running, observer);
      current = done.retires ? null : worker;
    } catch (WorkerJvm.Gone gone) {
      Exception lost =
          Thread.interrupted()
              ? new InterruptedException()
              : new IllegalStateException(
                  "the JVM that runs hosts is gone: it " + gone.how(), gone);
      running.forEach((id, name) -> observer.ended(id, name, lost));
      throw lost;
    } finally {
      if (current == null) {
        worker.close();
      }
    }
    if (done.thrown != null) {
      throw done.thrown.rebuilt();
    }
  }

  private static Done follow(
      WorkerJvm<Reply> worker, Map<String, String> running, Observer observer)
      throws WorkerJvm.Gone {
    while (true) {
      Reply reply = worker.next(() -> false);
      if (reply instanceof Began began) {
        running.put(began.id, began.displayName);
        observer.began(began.id, began.displayName);
      } else if (reply instanceof Ended ended) {
        observer.ended(
            ended.id,
            requireNonNull(running.remove(ended.id)),
            ended.thrown == null ? null : ended.thrown.rebuilt());
      } else {
        return (Done) reply;
      }
    }
  }

  private static WorkerJvm<Reply> start() throws IOException {
    ProcessBuilder command = ChildJvm.forHosts(WorkerMain.class, platformJars(), List.of());
    // Build tools replace System.out between tests, so it is looked up each time.
    return new WorkerJvm<>(
        command.redirectErrorStream(true), Reply.class, text -> System.out.print(text));
  }

  private static List<String> platformJars() {
    List<String> jars = new ArrayList<>();
    for (String name : PLATFORM) {
      try {
        Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        jars.add(
            Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
      } catch (ClassNotFoundException | URISyntaxException e) {
        throw new BadInputException("tests with hosts need " + name + " on the class path", e);
      }
    }
    return jars;
  }
}
