package dev.orrery.cases.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.orrery.Call;
import dev.orrery.Operation;
import dev.orrery.ThisHost;
import dev.orrery.cases.support.Progress;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Creates nodes and swaps the value of a register, through ZooKeeper's own client. */
final class Client {
  private static final int SESSION_MILLIS = 6_000;
  private static final String REGISTER = "/register";

  private final ThisHost host = ThisHost.get();
  private final Random random = new Random();
  private int operations;

  static void run(List<String> servers, int paceMillis) throws IOException, InterruptedException {
    String ensemble =
        servers.stream().map(server -> server + ":" + Replica.CLIENT_PORT).collect(joining(","));
    Client client = new Client();
    while (true) {
      ZooKeeper session = new ZooKeeper(ensemble, SESSION_MILLIS, _ -> {});
      while (session.getState().isAlive()) {
        Thread.sleep(client.random.nextInt(2 * paceMillis));
        client.operate(session);
      }
      session.close();
    }
  }

  private void operate(ZooKeeper session) throws InterruptedException {
    String unique = host.name() + "." + host.starts() + "." + ++operations;
    try {
      if (random.nextBoolean()) {
        create(session, unique);
      } else {
        swap(session, unique);
      }
      Progress.made();
    } catch (KeeperException.NodeExistsException _) {
      // Another client has made the register first.
    } catch (KeeperException.ConnectionLossException
        | KeeperException.SessionExpiredException
        | KeeperException.SessionMovedException _) {
      // The operation may have taken effect or not, and nothing is concluded from it.
    } catch (KeeperException e) {
      throw new IllegalStateException(e);
    }
  }

  private void create(ZooKeeper session, String name) throws KeeperException, InterruptedException {
    Stat stat = new Stat();
    session.create(
        "/" + name, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, stat);
    host.emit(new Replication.Acknowledged(stat.getCzxid(), name));
  }

  /**
   * A read may be stale, but a write on condition of the version that was read is linearizable. One
   * that succeeds has therefore swapped exactly the value that was read.
   */
  private void swap(ZooKeeper session, String value) throws KeeperException, InterruptedException {
    Stat stat = new Stat();
    byte[] read;
    try {
      read = session.getData(REGISTER, false, stat);
    } catch (KeeperException.NoNodeException _) {
      create(session, REGISTER.substring(1));
      return;
    }
    String expected = stat.getVersion() == 0 ? null : new String(read, UTF_8);
    Operation operation = host.invoke(Call.of("cas", Arrays.asList(expected, value)));
    try {
      session.setData(REGISTER, value.getBytes(UTF_8), stat.getVersion());
      host.complete(operation, true);
    } catch (KeeperException.BadVersionException _) {
      host.fail(operation);
    } catch (KeeperException e) {
      host.abandon(operation);
      throw e;
    }
  }
}
