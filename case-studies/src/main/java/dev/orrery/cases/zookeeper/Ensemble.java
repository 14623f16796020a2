package dev.orrery.cases.zookeeper;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Logging;
import dev.orrery.cases.support.Progress;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.history.Model;
import java.util.List;
import java.util.function.UnaryOperator;

/** Real ZooKeeper servers and clients under general faults. Nothing here aims at any one bug. */
public final class Ensemble implements SystemDefinition {
  @Override
  public void define(World world) {
    int size = 1 + 2 * world.vary("tolerates", 1, 2, "servers that may fail: 1 of 3, or 2 of 5");
    int snapCount = world.vary("snapCount", 20, 400, "transactions between snapshots");
    int pace = world.vary("pace", 500, 1500, "mean milliseconds between a client's operations");
    NodeGroup<Host> servers = declare(world, size, snapCount, pace);
    world.allow(
        Fault.partition().on(servers), Fault.restart().on(servers), Fault.powerLoss().on(servers));
  }

  /** Declares the hosts and what they promise, and returns the servers. */
  static NodeGroup<Host> declare(World world, int size, int snapCount, int pace) {
    String version = world.parameter("version", "3.9.4", "the ZooKeeper release");
    String repair =
        world.option(
            "repair",
            "whether a server mends its torn files and its epoch, before it starts",
            "yes",
            "torn-only",
            "no");
    boolean fromLog =
        world
            .option(
                "syncFromLog",
                "whether a leader syncs a follower from its log on disk, which loses writes",
                "no",
                "yes")
            .equals("yes");
    UnaryOperator<Program> released =
        program -> ZooKeeperJars.beneath(Logging.of(world, program), version);
    Program server = released.apply(Program.of(() -> Replica.run(snapCount, repair)));
    NodeGroup<Host> servers =
        world.hosts(
            "server",
            size,
            fromLog ? server : server.property("zookeeper.snapshotSizeFactor", "-1"));
    List<String> names = servers.ids().stream().map(NodeId::name).toList();
    NodeGroup<Host> clients =
        world.hosts("client", 2, released.apply(Program.of(() -> Client.run(names, pace))));

    world.phases(ofSeconds(30), ofSeconds(30));
    world.check("writes are linearizable", Linearizability.of(Model.casRegister()));
    world.check("acknowledged writes are on every replica", new Replication());
    world.eventually(
        "the ensemble recovers",
        () -> Progress.within(ofSeconds(3), servers) && Progress.within(ofSeconds(3), clients));
    return servers;
  }
}
