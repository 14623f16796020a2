package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Addresses;
import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.junit.InHostJvm;
import org.junit.jupiter.api.Test;

/**
 * The search lets replicas fall behind by different amounts, and keeps to what the system allows.
 */
@InHostJvm
class ChurnTest {
  private static NodeGroup<Host> idlers(World world) {
    return world.hosts("h", 5, Program.of(Runs::idle));
  }

  private static long runsWithAllDown(Fault fault) {
    SystemDefinition system =
        world -> {
          NodeGroup<Host> hosts = idlers(world);
          world.allow(fault);
          world.reachWithin(1_000);
          world.sometimes(
              "all are down", () -> world.now().isPositive() && hosts.states().isEmpty());
        };
    return Runs.passes(system, 200).figures().at("/reached/all are down").asLong();
  }

  @Test
  void allGoDownTogetherInSomeRuns() {
    // Churn leaves alone a fault that has a limit, however high.
    long plain = runsWithAllDown(Fault.restart().atMost(100));
    assertThat(runsWithAllDown(Fault.restart())).isGreaterThan(2 * plain + 20);
  }

  @Test
  void onlyTheNamedHostsAreStruck() {
    Runs.passes(
        world -> {
          NodeGroup<Host> hosts = idlers(world);
          world.allow(Fault.stop().on(Addresses.of(hosts.get(0), hosts.get(1))));
          world.always("three stay up", () -> hosts.states().size() >= 3);
        },
        100);
  }
}
