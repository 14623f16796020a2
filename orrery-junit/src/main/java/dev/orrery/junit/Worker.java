package dev.orrery.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.internal.exec.ChildJvm;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The JVM in which tests with hosts run. It is started for the first, and kept for the rest. A test
 * is sent as its JUnit id, and runs there from its {@code @BeforeAll} to its {@code @AfterAll}.
 */
final class Worker {
  /** A test to run, and the configuration to run it with. */
  record Request(String test, Map<String, String> configuration) implements Serializable {}

  /** What the test threw, if anything, and whether the worker has grown too big to keep. */
  record Reply(@Nullable Throwable thrown, boolean retires) implements Serializable {}

  private static final List<String> SETTINGS =
      List.of("seed", "runs", "time", "workers", "replay", "disks", "update", "out");

  /** A class from each jar that runs tests. Build tools keep some of them off the class path. */
  private static final List<String> PLATFORM =
      List.of(
          "org.junit.platform.launcher.Launcher",
          "org.junit.platform.engine.TestEngine",
          "org.junit.jupiter.engine.JupiterTestEngine");

  private static @Nullable Worker current;

  /** Comes before a reply, in the stream that also carries whatever the worker prints. */
  private final String mark = UUID.randomUUID().toString();

  private final Process process;
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();

  private Worker() throws IOException {
    process =
        ChildJvm.forHosts(WorkerMain.class, platformJars(), List.of(mark))
            .redirectErrorStream(true)
            .start();
    Thread reader = new Thread(this::read, "orrery-worker-output");
    reader.setDaemon(true);
    reader.start();
  }

  /** Runs a test in the worker, and throws what it throws there. */
  static synchronized void run(ExtensionContext context) throws Throwable {
    Worker worker = current != null && current.process.isAlive() ? current : new Worker();
    current = null;
    Reply reply;
    try {
      OutputStream requests = worker.process.getOutputStream();
      requests.write(
          (encode(new Request(context.getUniqueId(), configuration(context))) + "\n")
              .getBytes(UTF_8));
      requests.flush();
      reply = worker.replies.take();
      current = reply.retires ? null : worker;
    } finally {
      if (current == null) {
        worker.process.destroyForcibly();
      }
    }
    if (reply.thrown != null) {
      throw reply.thrown;
    }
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

  private void read() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        int at = line.indexOf(mark);
        if (at != 0) {
          System.out.println(at < 0 ? line : line.substring(0, at));
        }
        if (at >= 0) {
          replies.add(decode(line.substring(at + mark.length()), Reply.class));
        }
      }
      replies.add(died("it exited with status " + process.waitFor()));
    } catch (IOException | InterruptedException e) {
      replies.add(died(e.toString()));
    }
  }

  private static Reply died(String why) {
    return new Reply(new IllegalStateException("the JVM that runs hosts is gone: " + why), true);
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

  static String encode(Serializable value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** Both ends of the pipe are this same program, so what comes down it is trusted. */
  @SuppressWarnings("BanSerializableRead")
  static <T> T decode(String line, Class<T> type) throws IOException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(line)))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
