package dev.orrery.examples.lease;

import dev.orrery.Fault;
import dev.orrery.World;
import dev.orrery.run.Catalog;
import java.time.Duration;
import java.util.List;

/** The {@code lease} system. */
public final class Lease implements Catalog {
  @Override
  public List<Item> systems() {
    return List.of(new Item("lease", "A lease server that trusts its wall clock", Lease::define));
  }

  public static void define(World world) {
    boolean wall =
        world
            .option("clock", "the clock that the server reads", "wall", "monotonic")
            .equals("wall");
    var server = world.node("server", () -> wall ? new LeaseServer() : new MonotonicLeaseServer());
    var clients = world.nodes("client", 2, () -> new LeaseClient(server.id()));
    world.allow(Fault.partition(), Fault.restart(), Fault.clockStep());
    world.always("at most one holder", () -> clients.count(LeaseClient::holdsLease) <= 1);
    world.sometimes("the lease changes hands", () -> server.state().grants() > 1);
    world.bounds().time(Duration.ofSeconds(2), Duration.ofSeconds(14));
  }
}
