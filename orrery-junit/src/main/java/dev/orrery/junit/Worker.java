package dev.orrery.junit;

import dev.orrery.BadInputException;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.exec.WorkerJvm;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The JVM in which tests with hosts run. It is started for the first, and kept for the rest. A test
 * is sent as its JUnit id, and runs there from its {@code @BeforeAll} to its {@code @AfterAll}.
 */
final class Worker {
  /** A test to run, and the configuration to run it with. */
  record Request(String test, Map<String, String> configuration) {}

  /** What the test threw, if anything, and whether the worker has grown too big to keep. */
  record Reply(@Nullable Thrown thrown, boolean retires) {}

  private static final List<String> SETTINGS =
      List.of("seed", "runs", "time", "workers", "replay", "disks", "update", "out");

  /** A class from each jar that runs tests. Build tools keep some of them off the class path. */
  private static final List<String> PLATFORM =
      List.of(
          "org.junit.platform.launcher.Launcher",
          "org.junit.platform.engine.TestEngine",
          "org.junit.jupiter.engine.JupiterTestEngine");

  private static @Nullable WorkerJvm<Reply> current;

  private Worker() {}

  /** Runs a test in the worker, and throws what it throws there. */
  static synchronized void run(ExtensionContext context) throws Throwable {
    WorkerJvm<Reply> worker = current != null && current.isAlive() ? current : start();
    current = null;
    Reply reply;
    try {
      worker.send(new Request(context.getUniqueId(), configuration(context)));
      reply = worker.next(() -> false);
      current = reply.retires ? null : worker;
    } catch (WorkerJvm.Gone gone) {
      throw Thread.interrupted()
          ? new InterruptedException()
          : new IllegalStateException("the JVM that runs hosts is gone: it " + gone.how(), gone);
    } finally {
      if (current == null) {
        worker.close();
      }
    }
    if (reply.thrown != null) {
      throw reply.thrown.rebuilt();
    }
  }

  private static WorkerJvm<Reply> start() throws IOException {
    ProcessBuilder command = ChildJvm.forHosts(WorkerMain.class, platformJars(), List.of());
    // Build tools replace System.out between tests, so it is looked up each time.
    return new WorkerJvm<>(
        command.redirectErrorStream(true), Reply.class, text -> System.out.print(text));
  }

  private static Map<String, String> configuration(ExtensionContext context) {
    Map<String, String> configuration = new HashMap<>();
    Stream.concat(
            SETTINGS.stream().map(name -> "orrery." + name),
            System.getProperties().stringPropertyNames().stream()
                .filter(name -> !name.matches("(java|jdk|sun|surefire)\\..*")))
        .forEach(
            name ->
                context
                    .getConfigurationParameter(name)
                    .ifPresent(value -> configuration.put(name, value)));
    return configuration;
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
