package dev.orrery.examples.lease;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Messages;
import dev.orrery.Script;
import dev.orrery.World;
import dev.orrery.examples.lease.LeaseMessage.Granted;
import dev.orrery.junit.Scenario;
import dev.orrery.junit.Simulate;

class LeaseScenariosTest {
  @Scenario(transcript = "src/test/transcripts/lease-clock-step.txt")
  void aClockStepDoesNotEndALease(World world) {
    var server = world.node("server", MonotonicLeaseServer::new);
    var clients = world.nodes("client", 2, () -> new LeaseClient(server.id()));
    world.always("at most one holder", () -> clients.count(LeaseClient::holdsLease) <= 1);

    Script script = world.script();
    script.startAll();
    script.deliver(Messages.link(clients.get(0), server));
    script.deliver(Messages.any().ofType(Granted.class));
    script.stepClock(server, ofSeconds(30));
    script.deliverUntilQuiet();
    script.expect("leases granted", 1, server.state().grants());
  }

  @Simulate(runs = 100, seed = "1")
  void aRestartedServerHonoursItsLastGrant(World world) {
    var server = world.node("server", MonotonicLeaseServer::new);
    var clients = world.nodes("client", 2, () -> new LeaseClient(server.id()));
    world.allow(Fault.partition(), Fault.restart(), Fault.clockStep());
    world.always("at most one holder", () -> clients.count(LeaseClient::holdsLease) <= 1);

    Script script = world.script();
    script.startAll();
    script.runUntil("a client holds it", () -> clients.any(LeaseClient::holdsLease), ofSeconds(1));
    script.restart(server);
  }
}
