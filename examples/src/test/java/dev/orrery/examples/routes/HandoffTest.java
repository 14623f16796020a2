package dev.orrery.examples.routes;

import static dev.orrery.examples.routes.Topology.id;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Messages;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.World;
import dev.orrery.examples.routes.RouteMessage.Drain;
import dev.orrery.examples.routes.RouteMessage.Offer;
import dev.orrery.junit.Scenario;
import dev.orrery.run.ScenarioRun;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The protocol's rules, one at a time. All five properties are checked at every step as well. */
class HandoffTest {
  private Mesh mesh;
  private Script script;

  private void start(World world, String topology) {
    world.preset("topology", topology);
    world.preset("claims", "1");
    mesh = Routes.declare(world);
    script = world.script();
    script.startAll();
    script.act(id(0), "change claims");
    script.deliverUntilQuiet();
  }

  private void expect(int relay, String route, String... claims) {
    script.expect("the route of " + relay, route, mesh.relay(relay).view().route());
    script.expect("the claims of " + relay, List.of(claims), mesh.relay(relay).claims().names());
  }

  @Scenario
  void theCheapestPathWinsAndATieKeepsTheNextHop(World world) {
    start(world, "loop");
    expect(1, "0-1", "audio");
    script.disconnect(id(0), id(3));
    expect(3, "0-1-3", "audio");
    script.deliverUntilQuiet();
    script.disconnect(id(0), id(1));
    script.deliverUntilQuiet();
    expect(1, "0-2-1", "audio");
    expect(3, "0-2-3", "audio");
    script.reconnect(id(0), id(1));
    script.deliverUntilQuiet();
    expect(1, "0-1#1", "audio");
    expect(3, "0-2-3", "audio");
  }

  @Scenario
  void aRelayHoldsItsClaimsUntilItsDoubtLifts(World world) {
    start(world, "diamond");
    script.disconnect(id(1), id(2));
    script.deliverUntilQuiet();
    expect(2, "held", "audio");
    script.fire(id(2), "doubt-1");
    expect(2, "0-1-3-2", "audio");
    script.expect("the timers of 2", List.of(), world.timers(id(2)));
    script.expect("the dead hops of 2", List.of(), mesh.relay(2).view().dead());
  }

  @Scenario
  void aRelayEndsOnlyOnceThoseBelowItHaveAnswered(World world) {
    start(world, "diamond");
    script.disconnect(id(0), id(1));
    script.deliverAll(Messages.any().from(id(1)));
    script.deliver(Messages.link(id(2), id(1)));
    expect(1, "held", "audio");
    script.deliver(Messages.link(id(3), id(1)));
    expect(1, "none");
    script.deliverUntilQuiet();
    expect(2, "none");
    expect(3, "none");
  }

  @Scenario
  void aReopenedConnectionIsANewHop(World world) {
    start(world, "diamond");
    script.disconnect(id(0), id(1));
    script.reconnect(id(0), id(1));
    script.deliverUntilQuiet();
    script.expect("the dead hops of 3", List.of("0-1"), mesh.relay(3).view().dead());
    expect(3, "0-1#1-3", "audio");
  }

  @Scenario
  void aDrainingPathIsALastResort(World world) {
    start(world, "hold-cycle");
    expect(5, "0-1-2-5", "audio");
    script.call(mesh.relays().get(1), "drain", Relay::drain);
    script.deliverUntilQuiet();
    expect(5, "0-1-3-5", "audio");
    script.expect("the doubts of 5", List.of(2), mesh.relay(5).view().doubts());
    script.disconnect(id(1), id(3));
    script.runFor(ofSeconds(5));
    expect(5, "0-1-2-5 draining", "audio");
  }

  @Scenario
  void aDrainIsBelievedOnlyFromOneWhoOfferedThatNode(World world) {
    start(world, "diamond");
    script.call(mesh.relays().get(0), "lie", (_, context) -> context.send(id(3), new Drain(2)));
    script.deliverUntilQuiet();
    script.expect("the doubts of 3", List.of(), mesh.relay(3).view().doubts());
  }

  @Test
  void anOfferThatOutlastsTheTimerBringsADeadHopBack() {
    Result result = ScenarioRun.run(Subject.of("late offer", this::lateOffer));
    assertThat(result.property()).as(result.text()).isEqualTo("NoStaleReturn");
  }

  private void lateOffer(World world) {
    world.preset("topology", "hold-cycle");
    mesh = Routes.declare(world);
    script = world.script();
    script.startAll();
    script.deliver(Messages.link(id(0), id(1)));
    script.deliver(Messages.link(id(1), id(3)));
    script.deliver(Messages.link(id(3), id(5)));
    script.hold(Messages.link(id(5), id(2)).ofType(Offer.class));
    script.deliverUntilQuiet();
    expect(5, "0-1-2-5");
    script.disconnect(id(1), id(3));
    script.deliverUntilQuiet();
    script.fire(id(2), "doubt-1");
    script.release(Messages.any());
    script.deliver(Messages.link(id(5), id(2)));
  }
}
