package dev.orrery.cases.microraft;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.microraft.RaftServer.Status;
import dev.orrery.cases.support.Logging;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.history.Model;
import java.util.List;

/** MicroRaft as it is deployed: on its own threads and clock, with a transport over sockets. */
public final class MicroRaftHosts implements SystemDefinition {
  @Override
  public void define(World world) {
    String version = world.option("version", "the MicroRaft release", "0.9", "0.7");
    int snapshotEvery = world.vary("snapshotEvery", 2, 20, "commits between snapshots");
    int pace = world.vary("pace", 200, 1500, "mean milliseconds between operations");
    Program server =
        Logging.of(world, Program.of(() -> RaftServer.run(snapshotEvery, pace)))
            .dependencies("io.microraft:microraft:" + version);
    NodeGroup<Host> servers = world.hosts("server", 3, server);

    // The servers keep nothing on disk, so one that went down must not come back.
    world.allow(
        Fault.partition(), Fault.clog(), Fault.disconnect(), Fault.pause(), Fault.lostForGood());
    world.phases(ofSeconds(30), ofSeconds(30));
    world.check("reads and writes are linearizable", Linearizability.of(Model.register()));
    world.eventually("a connected majority elects a leader", () -> hasLeader(statuses(servers)));
    world.eventually("replicas converge after healing", () -> haveConverged(statuses(servers)));
    world.sometimes(
        "leadership changes hands",
        () -> servers.any(host -> status(host).leads() && status(host).term() > 1));
  }

  private static boolean hasLeader(List<Status> survivors) {
    int newest = survivors.stream().mapToInt(Status::term).max().orElse(0);
    return survivors.stream().anyMatch(status -> status.leads() && status.term() == newest);
  }

  private static boolean haveConverged(List<Status> survivors) {
    long longest = survivors.stream().mapToLong(Status::last).max().orElse(0);
    return survivors.stream().allMatch(status -> status.commit() == longest);
  }

  private static List<Status> statuses(NodeGroup<Host> servers) {
    return servers.survivors().stream().map(MicroRaftHosts::status).toList();
  }

  private static Status status(Host server) {
    return server.value("status", Status.class).orElse(new Status(false, 0, 0, 0));
  }
}
