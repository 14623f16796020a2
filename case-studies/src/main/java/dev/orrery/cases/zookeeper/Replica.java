package dev.orrery.cases.zookeeper;

import dev.orrery.ThisHost;
import dev.orrery.cases.support.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** ZooKeeper's own server, with one more thread that reports what it holds. */
final class Replica extends QuorumPeerMain {
  static final int CLIENT_PORT = 2181;

  private final ThisHost host = ThisHost.get();
  private long reported;

  static void run(int snapCount, String repair) throws Exception {
    System.setProperty("zookeeper.snapCount", Integer.toString(snapCount));
    List<String> servers = ThisHost.get().group();
    Path data = Files.createDirectories(Path.of("/data"));
    if (!repair.equals("no")) {
      PowerLoss.mendTornFiles(data);
    }
    if (repair.equals("yes")) {
      PowerLoss.mendEpoch(data);
    }
    Files.writeString(
        data.resolve("myid"), Integer.toString(servers.indexOf(ThisHost.get().name()) + 1));

    Properties settings = new Properties();
    settings.putAll(
        Map.of("tickTime", "1000", "initLimit", "5", "syncLimit", "2", "dataDir", data.toString()));
    settings.put("clientPort", Integer.toString(CLIENT_PORT));
    settings.put(
        "metricsProvider.className", "org.apache.zookeeper.metrics.impl.NullMetricsProvider");
    for (int id = 1; id <= servers.size(); id++) {
      settings.put("server." + id, servers.get(id - 1) + ":2888:3888");
    }
    QuorumPeerConfig config = new QuorumPeerConfig();
    config.parseProperties(settings);
    new Replica().runFromConfig(config);
  }

  @Override
  protected QuorumPeer getQuorumPeer() throws javax.security.sasl.SaslException {
    QuorumPeer peer = super.getQuorumPeer();
    var _ =
        Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("inspector").daemon().factory())
            .scheduleWithFixedDelay(() -> inspect(peer), 1, 1, TimeUnit.SECONDS);
    return peer;
  }

  private void inspect(QuorumPeer peer) {
    ZooKeeperServer server = peer.getActiveServer();
    if (server == null || !server.isRunning()) {
      host.publish("role", null);
      return;
    }
    host.publish("role", peer.getServerState());
    // The tree takes a change before it moves its zxid, so the names are at least as new as that.
    DataTree tree = server.getZKDatabase().getDataTree();
    long zxid = tree.lastProcessedZxid;
    if (zxid != reported) {
      List<String> names = childrenOf(tree.getNode("/"));
      if (server.isRunning()) {
        reported = zxid;
        host.emit(new Replication.Holds(zxid, names));
        Progress.made();
      }
    }
  }

  private static List<String> childrenOf(DataNode node) {
    synchronized (node) {
      return List.copyOf(node.getChildren());
    }
  }
}
