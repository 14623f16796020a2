package dev.orrery.cases.zookeeper;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/**
 * Loses acknowledged writes on five real ZooKeeper processes, without Orrery. Run this file with a
 * release's jars as the class path. It exits with 1 if a replica lacks writes.
 */
final class StockLogGap {
  private static final int SERVERS = 5;
  private static final int STALE = 0;
  private static final int GAPPED = 4;

  /** More than the 500 transactions that a leader keeps in memory. */
  private static final int MANY = 600;

  private final Path folder = Files.createTempDirectory("zookeeper");
  private final List<Integer> ports = new ArrayList<>();
  private final List<Process> servers = new ArrayList<>();
  private int written;

  private StockLogGap() throws IOException {
    while (ports.size() < 3 * SERVERS) {
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        ports.add(free.getLocalPort());
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    StockLogGap ensemble = new StockLogGap();
    int missing;
    try {
      missing = ensemble.run();
    } finally {
      ensemble.close();
    }
    System.out.println(
        "server 1 serves clients, and lacks "
            + missing
            + " of "
            + ensemble.written
            + " acknowledged writes");
    System.exit(missing == 0 ? 0 : 1);
  }

  private int run() throws Exception {
    // Server 3 is the last of the first majority, and so its leader.
    for (int index = 0; index < SERVERS; index++) {
      start(index);
      if (index >= 2) {
        connect(index).close();
      }
    }
    write(1);
    suspend(STALE);
    suspend(GAPPED);
    write(MANY);
    signal("CONT", GAPPED);
    Thread.sleep(5_000);
    connect(GAPPED).close();
    write(1);

    servers.get(2).destroyForcibly().waitFor();
    connect(GAPPED).close();
    signal("CONT", STALE);
    Thread.sleep(5_000);
    ZooKeeper client = connect(STALE);
    create(client);
    return written
        - (int)
            client.getChildren("/", false).stream().filter(name -> name.startsWith("w")).count();
  }

  /** Stops a server's process for long enough that its leader gives up on it. */
  private void suspend(int index) throws IOException, InterruptedException {
    signal("STOP", index);
    Thread.sleep(5_000);
  }

  private void signal(String name, int index) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + servers.get(index).pid())
        .start()
        .waitFor();
  }

  private void write(int count) throws Exception {
    ZooKeeper client = connect(1);
    for (int i = 0; i < count; i++) {
      create(client);
    }
    client.close();
  }

  private void create(ZooKeeper client) throws KeeperException, InterruptedException {
    client.create(
        "/w" + ++written, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
  }

  private ZooKeeper connect(int index) throws IOException, InterruptedException {
    CountDownLatch connected = new CountDownLatch(1);
    ZooKeeper client =
        new ZooKeeper("127.0.0.1:" + ports.get(3 * index), 60_000, _ -> connected.countDown());
    if (!connected.await(60, TimeUnit.SECONDS)) {
      throw new IllegalStateException("server " + (index + 1) + " does not serve");
    }
    return client;
  }

  private void start(int index) throws IOException {
    Path data = Files.createDirectory(folder.resolve("server-" + (index + 1)));
    Files.writeString(data.resolve("myid"), Integer.toString(index + 1));
    List<String> settings =
        new ArrayList<>(
            List.of("tickTime=1000", "initLimit=20", "syncLimit=3", "admin.enableServer=false"));
    settings.addAll(
        List.of(
            "dataDir=" + data,
            "clientPortAddress=127.0.0.1",
            "clientPort=" + ports.get(3 * index)));
    // The leader starts new log files soon, as any does in time, and so sends laggards a snapshot.
    settings.add("snapCount=" + (index == GAPPED ? 100_000 : 100));
    for (int other = 0; other < SERVERS; other++) {
      settings.add(
          "server."
              + (other + 1)
              + "=127.0.0.1:"
              + ports.get(3 * other + 1)
              + ":"
              + ports.get(3 * other + 2));
    }
    servers.add(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "org.apache.zookeeper.server.quorum.QuorumPeerMain",
                Files.write(data.resolve("zoo.cfg"), settings).toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start());
  }

  private void close() throws IOException, InterruptedException {
    for (Process server : servers) {
      server.destroyForcibly().waitFor();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }
}
