package dev.orrery.examples.lease;

import dev.orrery.Fault;
import dev.orrery.World;
import dev.orrery.junit.Simulate;

class LeaseTest {
  @Simulate(runs = 10_000)
  void oneHolderAtATime(World world) {
    var server = world.node("server", LeaseServer::new);
    var clients = world.nodes("client", 2, () -> new LeaseClient(server.id()));
    world.allow(Fault.partition(), Fault.restart(), Fault.clockStep());
    world.always("at most one holder", () -> clients.count(LeaseClient::holdsLease) <= 1);
    world.sometimes("the lease changes hands", () -> server.state().grants() > 1);
  }
}
