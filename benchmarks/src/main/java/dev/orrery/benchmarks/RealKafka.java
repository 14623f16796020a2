package dev.orrery.benchmarks;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.orrery.ThisHost;
import dev.orrery.cases.kafka.Clients;
import dev.orrery.cases.kafka.Copier;
import dev.orrery.internal.api.CurrentHost;
import dev.orrery.internal.exec.ChildJvm;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The bundled {@code kafka} on real processes and the loopback address. One broker is killed and
 * started again.
 */
final class RealKafka {
  private static final int BROKERS = 3;

  private final RealProcesses processes;
  private final Path folder;
  private final List<Integer> ports = new ArrayList<>();

  RealKafka(List<Path> jars) throws IOException {
    processes = new RealProcesses(jars, ChildJvm.classPath());
    folder = processes.folder;
    while (ports.size() < 2 * BROKERS) {
      ports.add(RealProcesses.freePort());
    }
  }

  /** How long the test takes by the wall clock. */
  double seconds() throws IOException, InterruptedException {
    long start = System.nanoTime();
    try (processes) {
      for (int broker = 0; broker < BROKERS; broker++) {
        String file = Files.writeString(settingsOf(broker), settings(broker)).toString();
        finish(java("kafka.tools.StorageTool", "format", "-t", "A".repeat(21) + "w", "-c", file));
      }
      Process victim = startBroker(0);
      startBroker(1);
      startBroker(2);
      Stream.of("produce", "copy", "consume").forEach(this::startClient);
      Thread.sleep(ofSeconds(30));
      victim.destroyForcibly().waitFor();
      startBroker(0);
      Thread.sleep(ofSeconds(60));
      finish(startClient("drain"));
      return Hosts.secondsSince(start);
    }
  }

  private Path settingsOf(int broker) {
    return folder.resolve(broker + ".properties");
  }

  private String address(int port) {
    return "127.0.0.1:" + ports.get(port);
  }

  private String settings(int broker) {
    return """
    process.roles=broker,controller
    node.id=%d
    controller.quorum.voters=%s
    controller.listener.names=CONTROLLER
    listeners=PLAINTEXT://%s,CONTROLLER://%s
    log.dirs=%s
    log.flush.interval.messages=1
    log.cleaner.dedupe.buffer.size=2097152
    num.partitions=2
    default.replication.factor=3
    min.insync.replicas=2
    group.initial.rebalance.delay.ms=0
    offsets.topic.num.partitions=1
    transaction.state.log.num.partitions=1
    """
        .formatted(
            broker,
            IntStream.range(0, BROKERS)
                .mapToObj(id -> id + "@" + address(BROKERS + id))
                .collect(joining(",")),
            address(broker),
            address(BROKERS + broker),
            folder.resolve("data-" + broker));
  }

  private Process startBroker(int broker) {
    return java("kafka.Kafka", settingsOf(broker).toString());
  }

  private Process startClient(String role) {
    String servers = IntStream.range(0, BROKERS).mapToObj(this::address).collect(joining(","));
    return java(Client.class.getName(), role, servers);
  }

  private Process java(String... mainAndArguments) {
    Stream<String> options = Stream.of("-Xmx1g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
    return processes.java(
        Stream.concat(options, Stream.of(mainAndArguments)).toArray(String[]::new));
  }

  private static void finish(Process process) throws InterruptedException {
    if (!process.waitFor(4, TimeUnit.MINUTES) || process.exitValue() != 0) {
      throw new IllegalStateException("a step of the real test failed: " + process);
    }
  }

  /** One of the system's clients, with a {@link ThisHost} that keeps nothing. */
  static final class Client {
    private Client() {}

    public static void main(String[] arguments) throws InterruptedException {
      Class<?>[] types = {ThisHost.class};
      Object host = Proxy.newProxyInstance(Client.class.getClassLoader(), types, (_, _, _) -> null);
      CurrentHost.install(() -> Optional.of((ThisHost) host));
      switch (arguments[0]) {
        case "produce" -> Clients.produce(arguments[1]);
        case "copy" -> Copier.run(arguments[1], false);
        case "consume" -> Clients.consume(arguments[1]);
        default -> System.exit(Clients.drain(arguments[1]) ? 0 : 1);
      }
    }
  }
}
