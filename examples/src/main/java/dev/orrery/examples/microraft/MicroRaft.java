package dev.orrery.examples.microraft;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Addresses;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.time.Duration;
import java.util.List;

/** A MicroRaft cluster under general faults. Nothing here aims at any particular bug. */
public final class MicroRaft implements SystemDefinition {
  /** Reached when a server that has fallen behind takes a snapshot from others. */
  public static final String INSTALLS_SNAPSHOT = "a lagging server installs a snapshot";

  /** Reached when a server starts from a log on its disk. */
  public static final String RECOVERS = "a server recovers its log from disk";

  /** Reached when a server drops entries that conflict with its leader's. */
  public static final String TRUNCATES = "uncommitted entries are overwritten";

  /** Reached when a read returns something that was written. */
  public static final String READS = "a read returns a written value";

  @Override
  public void define(World world) {
    Settings settings = Settings.drawn(world);
    NodeGroup<Server> servers = cluster(world, settings);

    // MicroRaft is embedded, so its clients are threads of whichever process believes it leads.
    Duration pace = ofMillis(world.vary("pace", 300, 3000, "mean milliseconds between writes"));
    world.action("write", servers, Server::write).when(Server::leads).every(pace);
    world.action("read", servers, Server::read).when(Server::leads).every(pace);

    world.network(Link.unordered().loss(0.1).duplication(0.05));
    world.allow(
        Fault.partition(),
        Fault.clog(),
        Fault.pause(),
        Fault.restart(),
        Fault.powerLoss(),
        Fault.clockDrift(0.05),
        Fault.lostForGood().on(Addresses.of(settings.voters())));

    world.sometimes("leadership changes hands", () -> servers.any(MicroRaft::leadsAfterAnother));
    world.sometimes("two servers believe they lead", () -> servers.count(Server::leads) > 1);
    List.of(INSTALLS_SNAPSHOT, RECOVERS, TRUNCATES, READS).forEach(world::sometimes);
  }

  /** Declares the servers of the chosen release, and what they promise. */
  static NodeGroup<Server> cluster(World world, Settings settings) {
    Server.Factory release = Releases.chosen(world);
    List<String> names = settings.members().stream().map(NodeId::name).toList();
    NodeGroup<Server> servers = world.nodes(names, id -> release.create(settings));
    RaftProperties.declare(world, servers);
    world.phases(ofSeconds(30), ofSeconds(20));
    return servers;
  }

  private static boolean leadsAfterAnother(Server server) {
    return server.leads() && server.view().term() > 1 && server.applied() > 1;
  }
}
