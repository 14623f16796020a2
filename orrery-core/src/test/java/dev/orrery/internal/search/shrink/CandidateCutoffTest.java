package dev.orrery.internal.search.shrink;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Subject;
import dev.orrery.internal.search.random.BlockPlanner;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Failure;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CandidateCutoffTest {
  /** Never gets anywhere in a second life. */
  static final class Fragile implements Node<String> {
    boolean works;

    @Override
    public void onStart(Context<String> context) {
      works = context.disk().list("").isEmpty();
      context.disk().write("started", new byte[1]);
      onTimer(context, "tick");
    }

    @Override
    public void onTimer(Context<String> context, String timer) {
      context.setTimer("tick", ofMillis(50));
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  private static final Subject SYSTEM =
      Subject.of(
          "fragile",
          world -> {
            var node = world.node("n", Fragile::new);
            world.allow(Fault.restart());
            world.phases(ofSeconds(5), ofSeconds(60));
            world.eventually("it works", () -> node.state().works);
          });

  private record Watched(PlannedRun.Outcome outcome, CandidateCutoff cutoff) {}

  private static Watched run(Plan plan, Failure failure, CandidateCutoff.Onset best) {
    Launch launch = Launch.of(SYSTEM, plan.varier(), simulator -> {});
    CandidateCutoff cutoff = new CandidateCutoff(launch.simulator, plan, failure, best);
    launch.simulator.observe(cutoff);
    return new Watched(PlannedRun.run(launch, plan, null), cutoff);
  }

  @Test
  void aRunThatWillPassIsGivenUpEarlyAndOneThatWillFailIsNot() {
    BlockPlanner planner = new BlockPlanner(SYSTEM, false);
    PlannedRun.Outcome found =
        IntStream.range(0, 50)
            .mapToObj(seed -> planner.run(seed, simulator -> {}, plan -> {}))
            .filter(outcome -> outcome.failure() != null)
            .findFirst()
            .orElseThrow();
    Failure failure = found.failure();
    Watched best = run(found.plan(), failure, null);
    CandidateCutoff.Onset onset = best.cutoff.onset(best.outcome);

    PlannedRun.Outcome healthy =
        run(found.plan().withPlannedFaults(List.of()), failure, onset).outcome;
    assertThat(healthy.failure()).isEqualTo(CandidateCutoff.GIVEN_UP);
    assertThat(healthy.ended()).isLessThan(found.ended() / 4);
    assertThat(run(found.plan(), failure, onset).outcome.repeats(found)).isTrue();
  }
}
