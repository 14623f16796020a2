package dev.orrery.cases.curator;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Addresses;
import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Script;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Logging;
import dev.orrery.cases.zookeeper.ZooKeeperJars;
import java.util.function.UnaryOperator;

/** Clients that elect a leader with Curator's {@code LeaderLatch}, on one real ZooKeeper server. */
public final class Latches implements SystemDefinition {
  /** The hosts of the system. */
  record Cast(NodeRef<Host> server, NodeGroup<Host> clients) {}

  @Override
  public void define(World world) {
    declare(world, world.vary("clients", 2, 3, "contenders for the latch"));
    world.allow(Fault.partition(), Fault.pause(), Fault.restart());
  }

  /**
   * CURATOR-696. A client gives up its session while the server is down, finds that session's node
   * when the server is back, and does not notice when the node goes.
   */
  public static void expiredSession(World world) {
    Cast cast = declare(world, 2);
    NodeRef<Host> first = cast.clients().get(0);
    Script script = world.script();
    script.start(Addresses.of(cast.server(), first));
    script.runUntil("the first client leads", () -> leads(first.state()), ofSeconds(20));
    script.crash(cast.server());
    script.runFor(ofMillis(3 * Contender.SESSION_MILLIS));
    script.start(cast.server());
    script.runFor(ofSeconds(3));
    script.start(cast.clients().get(1));
    script.settle();
  }

  private static Cast declare(World world, int size) {
    String version = world.parameter("version", "5.7.0", "the Curator release");
    String zookeeper = world.parameter("zookeeper", "3.9.3", "the ZooKeeper release");
    UnaryOperator<Program> released =
        program ->
            ZooKeeperJars.beneath(Logging.of(world, program), zookeeper)
                .dependencies("org.apache.curator:curator-recipes:" + version);
    NodeRef<Host> server =
        world.host(
            "server",
            released.apply(
                Program.of(
                    "org.apache.zookeeper.server.ZooKeeperServerMain", "2181", "/data", "1000")));
    NodeGroup<Host> clients =
        world.hosts(
            "client", size, released.apply(Program.of("dev.orrery.cases.curator.Contender")));

    // A client that is cut off or paused may believe for a while that it still leads.
    world.phases(ofSeconds(30), ofSeconds(40));
    world.eventually("at most one client leads", () -> clients.count(Latches::leads) <= 1);
    world.eventually("some client leads", () -> clients.any(Latches::leads));
    world.sometimes(Contender.LOSES_SESSION);
    return new Cast(server, clients);
  }

  private static boolean leads(Host client) {
    return client.has("leads", true);
  }
}
