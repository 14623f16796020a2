package dev.orrery.cases.curator;

import dev.orrery.ThisHost;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryForever;

/** A client that wants to lead. */
final class Contender implements LeaderLatchListener {
  static final int SESSION_MILLIS = 4_000;
  static final String LOSES_SESSION = "a client loses its session";

  static void main() throws Exception {
    CuratorFramework client =
        CuratorFrameworkFactory.newClient(
            "server:2181", SESSION_MILLIS, SESSION_MILLIS / 2, new RetryForever(500));
    client
        .getConnectionStateListenable()
        .addListener(
            (_, state) -> ThisHost.get().sometimes(LOSES_SESSION, state == ConnectionState.LOST));
    client.start();
    LeaderLatch latch = new LeaderLatch(client, "/latch", ThisHost.get().name());
    latch.addListener(new Contender());
    latch.start();
    Thread.sleep(Long.MAX_VALUE);
  }

  @Override
  public void isLeader() {
    ThisHost.get().publish("leads", true);
  }

  @Override
  public void notLeader() {
    ThisHost.get().publish("leads", false);
  }
}
