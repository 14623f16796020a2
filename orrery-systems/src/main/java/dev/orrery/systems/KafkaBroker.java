package dev.orrery.systems;

import dev.orrery.ThisHost;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What {@code kafka-storage.sh format} and {@code kafka-server-start.sh} do, on a host. */
final class KafkaBroker {
  static final int PORT = 9092;
  static final String DATA = "/data";

  private static final int CONTROLLER_PORT = 9093;
  private static final String CLUSTER_ID = "b3JyZXJ5LWthZmthLXRlcw";
  private static final String FILE = "/tmp/server.properties";

  private KafkaBroker() {}

  static void run(Map<String, String> own) throws Exception {
    Map<String, String> settings = usualSettings(ThisHost.get());
    settings.putAll(own);
    HostReflection.writeProperties(FILE, settings);
    String[] format = {"format", "--ignore-formatted", "-t", CLUSTER_ID, "-c", FILE};
    Class<?>[] types = {String[].class, PrintStream.class};
    HostReflection.call("kafka.tools.StorageTool", "execute", types, format, System.out);
    syncFormatted(settings);
    HostReflection.main("kafka.Kafka", FILE);
  }

  /**
   * Formatting does not sync all that it writes, and a broker cannot start if a power loss takes
   * that. A real cluster is formatted long before it meets one.
   */
  private static void syncFormatted(Map<String, String> settings) throws IOException {
    String folders = settings.get("log.dirs") + "," + settings.getOrDefault("metadata.log.dir", "");
    for (String folder : folders.strip().split("\\s*,\\s*", 0)) {
      try (Stream<Path> entries = Files.list(Path.of(folder))) {
        for (Path file : entries.filter(Files::isRegularFile).toList()) {
          sync(file);
        }
      }
      sync(Path.of(folder));
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  private static Map<String, String> usualSettings(ThisHost host) {
    List<String> brokers = host.group();
    StringJoiner voters = new StringJoiner(",");
    for (int i = 0; i < brokers.size(); i++) {
      voters.add((i + 1) + "@" + brokers.get(i) + ":" + CONTROLLER_PORT);
    }
    String replicas = Integer.toString(Math.min(3, brokers.size()));
    String inSync = brokers.size() < 3 ? "1" : "2";
    Map<String, String> settings = new TreeMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", Integer.toString(brokers.indexOf(host.name()) + 1));
    settings.put("controller.quorum.voters", voters.toString());
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("listeners", "PLAINTEXT://:" + PORT + ",CONTROLLER://:" + CONTROLLER_PORT);
    settings.put("advertised.listeners", "PLAINTEXT://" + host.name() + ":" + PORT);
    settings.put("log.dirs", DATA);
    settings.put("default.replication.factor", replicas);
    settings.put("min.insync.replicas", inSync);
    // A test has few keys, groups and transactions, and does not wait for more members to join.
    settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(2 << 20));
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("offsets.topic.replication.factor", replicas);
    for (String topic : List.of("transaction.state.log", "share.coordinator.state.topic")) {
      settings.put(topic + ".num.partitions", "1");
      settings.put(topic + ".replication.factor", replicas);
      settings.put(topic + ".min.isr", inSync);
    }
    return settings;
  }
}
