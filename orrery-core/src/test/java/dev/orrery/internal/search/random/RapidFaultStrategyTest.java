package dev.orrery.internal.search.random;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.run.Simulation;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RapidFaultStrategyTest {
  /** Counts its starts on its disk. A run that is no siege restarts it 12 times at most. */
  private static final class Survivor implements Node<String> {
    @Override
    public void onStart(Context<String> context) {
      context.disk().append("starts", new byte[1]);
      context.always("starts at most 15 times", context.disk().read("starts").length <= 15);
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  private static Subject allowing(Fault... faults) {
    return Subject.of(
        "survivor",
        world -> {
          world.node("node", Survivor::new);
          world.allow(faults);
        });
  }

  private static Verdict search(Fault fault) {
    return Simulation.of(allowing(fault)).seed(1).runs(500).withoutShrinking().run().verdict();
  }

  @Test
  void findsABugThatNeedsManyRecoveries() {
    assertThat(search(Fault.restart())).isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void keepsToALimitOnTheNumberOfFaults() {
    assertThat(search(Fault.restart().atMost(14))).isEqualTo(Verdict.PASSED);
  }

  @Test
  void anOutageIsLongUnlessItsRuleSaysOtherwise() {
    Declarations free = Launch.declarations(allowing(Fault.crash(), Fault.pause()));
    Declarations brief =
        Launch.declarations(allowing(Fault.pause().lasting(ofMillis(1), ofMillis(9))));
    for (int seed = 0; seed < 20; seed++) {
      assertThat(new LongFaultStrategy(free, new Rng(seed)).plannedFaults(0).get(0).rule())
          .isEqualTo(1);
      assertThat(new LongFaultStrategy(free, new Rng(seed)).plannedFaults(0).get(0).lasts())
          .isGreaterThanOrEqualTo(free.faultPhase() / 3);
      assertThat(new LongFaultStrategy(brief, new Rng(seed)).plannedFaults(0).get(0).lasts())
          .isEqualTo(ofMillis(9).toNanos());
    }
  }

  @Test
  void usesOnlyFaultsThatPassAndKeepsToTheirDurations() {
    Fault pause = Fault.pause().lasting(ofMillis(400), ofMillis(900));
    Declarations world =
        Launch.declarations(allowing(Fault.crash(), pause, Fault.restart().after(String.class)));
    for (int seed = 0; seed < 20; seed++) {
      assertThat(new RapidFaultStrategy(world, new Rng(seed)).plannedFaults(0))
          .hasSizeGreaterThanOrEqualTo(24)
          .allSatisfy(
              strike -> {
                assertThat(strike.rule()).isEqualTo(1);
                assertThat(Duration.ofNanos(strike.lasts()))
                    .isBetween(ofMillis(400), ofMillis(900));
              });
    }
  }
}
