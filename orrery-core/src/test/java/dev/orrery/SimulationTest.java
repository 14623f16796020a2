package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.simulate;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final Subject LEASE = Subject.of("lease", Systems::lease);
  private static final Subject GOSSIP = Subject.of("gossip", Systems::gossip);

  @Test
  void findsAndShrinksASafetyBug() {
    for (long seed = 1; seed <= 5; seed++) {
      Result result = Simulation.of(LEASE).seed(seed).runs(5000).run();
      assertBreaks(result, "one holder");
      assertThat(result.figure("steps")).as(result.text()).isEqualTo(7);
      assertThat(result.text()).contains("wall clock steps +", "holds: false -> true");
    }
  }

  @Test
  void passesTheCorrectSystemAndSaysWhatItCovered() {
    Result result = Simulation.of(LEASE.with("clock", "monotonic")).seed(1).runs(3000).run();
    assertPasses(result);
    assertThat(result.figure("runs")).isEqualTo(3000);
    assertThat(result.text())
        .contains("partition", "clock-step", "restart", "reached   changes hands");
  }

  @Test
  void findsALivenessBugAndKeepsTheHealedPhaseWhole() {
    Result result = Simulation.of(GOSSIP).seed(1).run();
    assertBreaks(result, "all agree");
    assertThat(result.figure("shrunkFaults")).isEqualTo(1);
    List<Entry> entries = result.trace().entries();
    long settled =
        entries.stream()
            .filter(e -> e.step() instanceof Step.Settle)
            .findFirst()
            .orElseThrow()
            .nanos();
    assertThat(entries.get(entries.size() - 1).nanos() - settled)
        .isEqualTo(ofSeconds(30).toNanos());
    assertThat(Replay.strict(GOSSIP, result.trace()).hash()).isEqualTo(result.hash());
    assertPasses(Replay.lenient(GOSSIP.with("retries", "yes"), result.trace()));
    assertPasses(Replay.plan(GOSSIP.with("retries", "yes"), result.trace()));
  }

  @Test
  void aLiveSystemPassesUnderEveryKindOfFault() {
    Result result = Simulation.of(GOSSIP.with("retries", "yes")).seed(1).runs(600).run();
    assertPasses(result);
    assertThat(result.figures().get("faults").fieldNames())
        .toIterable()
        .contains(
            "partition",
            "clog",
            "pause",
            "restart",
            "power-loss",
            "late-timers",
            "clock-drift",
            "lost-for-good",
            "loss",
            "duplication",
            "delay");
  }

  @Test
  void anyRunReplaysToItsOwnHash() {
    Subject subject = GOSSIP.with("retries", "yes");
    for (long seed = 1; seed <= 40; seed++) {
      Trace trace = Simulation.of(subject).seed(seed).runs(1).run().trace();
      Result replayed = Replay.strict(subject, trace);
      assertPasses(replayed);
      assertThat(replayed.hash()).isEqualTo(trace.outcome().hash());
    }
  }

  @Test
  void theNumberOfWorkersChangesNothing() {
    for (Subject subject : List.of(LEASE, LEASE.with("clock", "monotonic"))) {
      Result one = Simulation.of(subject).seed(7).runs(700).workers(1).run();
      Result many = Simulation.of(subject).seed(7).runs(700).workers(3).run();
      assertThat(many.text()).isEqualTo(one.text());
      assertThat(many.hash()).isEqualTo(one.hash());
    }
  }

  @Test
  void aPropertyNeverReachedIsShownAndAtLengthInconclusive() {
    SystemDefinition system =
        world -> {
          Systems.gossip(world);
          world.sometimes("pigs fly", () -> false);
          world.reachWithin(20);
        };
    Subject subject = Subject.of("system", system).with("retries", "yes");
    Result brief = Simulation.of(subject).seed(1).runs(19).run();
    assertPasses(brief);
    assertThat(brief.text()).contains("NEVER     pigs fly");
    Result full = Simulation.of(subject).seed(1).runs(20).run();
    assertThat(full.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(full.property()).isEqualTo("pigs fly");
  }

  @Test
  void aWorldWhereNothingHappensHasNotPassed() {
    assertThat(simulate(world -> world.node("idle", Systems.Probe::new), 5).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    SystemDefinition onlyStruck =
        world -> {
          world.node("idle", Systems.Probe::new);
          world.allow(Fault.restart());
        };
    assertThat(simulate(onlyStruck, 20).reason()).contains("nothing happened");
    assertThat(Exploration.of(Subject.of("idle", onlyStruck)).run().reason())
        .contains("nothing can happen");
  }

  @Test
  void aFaultOrALinkOfAnUnknownNodeIsAnError() {
    NodeId typo = new NodeId("sever");
    SystemDefinition fault =
        world -> {
          Systems.lease(world);
          world.allow(Fault.restart().on(typo));
        };
    SystemDefinition link =
        world -> {
          Systems.lease(world);
          world.link(typo, new NodeId("client-1"), Link.unordered().loss(0.5));
        };
    assertThat(Exploration.of(Subject.of("fault", fault)).run().reason()).contains("'sever'");
    assertThat(simulate(link, 1).reason()).contains("'sever'");
  }

  @Test
  void aConditionHoldsWhenItsCrashStrikes() {
    SystemDefinition system =
        world -> {
          var nodes = world.nodes("n", 3, () -> new Systems.Gossip(true));
          world.allow(Fault.restart().when(id -> nodes.states().size() == 3));
          world.always("two are up", () -> nodes.states().size() >= 2);
        };
    assertPasses(simulate(system, 300));
  }

  @Test
  void buggifyKeepsToItsLimit() {
    for (int limit : new int[] {1, 2}) {
      SystemDefinition system =
          world -> {
            var node = world.node("n", () -> new Systems.Gossip(false));
            world.action(
                "try", node, (self, context) -> self.value += context.buggify("x") ? 1 : 0);
            world.allow(Fault.buggify().atMost(limit));
            world.always("once", () -> node.state().value < 2);
          };
      assertThat(simulate(system, 300).verdict())
          .isEqualTo(limit == 1 ? Verdict.PASSED : Verdict.VIOLATED);
    }
  }

  @Test
  void aPlanIsNotRunOnFaultsThatHaveChangedPlaces() {
    Result found = simulate(Systems::lease, 1000);
    SystemDefinition reordered =
        world -> {
          world.allow(Fault.pause());
          Systems.lease(world);
        };
    assertThat(Replay.plan(Subject.of("system", Systems::lease), found.trace()).verdict())
        .isEqualTo(Verdict.VIOLATED);
    Result again = Replay.plan(Subject.of("system", reordered), found.trace());
    assertThat(again.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(again.reason()).containsPattern("fault . is no longer");
  }
}
