package dev.orrery.internal.search.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Subject;
import dev.orrery.internal.engine.Decision;
import dev.orrery.internal.engine.DecisionLog;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.PlannedRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DecisionLogTest {
  /** Throws a die each second, and tells its peers. */
  static final class Player implements Node<Integer> {
    final List<Integer> heard = new ArrayList<>();

    @Override
    public void onStart(Context<Integer> context) {
      context.setTimer("throw", Duration.ofMillis(500), Duration.ofSeconds(1));
    }

    @Override
    public void onTimer(Context<Integer> context, String timer) {
      context.broadcast(context.random().nextInt(6));
      onStart(context);
    }

    @Override
    public void onMessage(Context<Integer> context, NodeId from, Integer pips) {
      heard.add(pips);
    }
  }

  private static final Subject DICE =
      Subject.of("dice", world -> world.nodes(List.of("a", "b"), id -> new Player()));

  private static Simulator run(long seed, Consumer<Simulator> prepare) {
    return PlannedRun.run(DICE, PlanGenerator.fresh(Launch.declarations(DICE), seed), prepare)
        .simulator();
  }

  private static long hash(long seed, DecisionLog log) {
    return run(seed, simulator -> simulator.decisions.intercept(log)).hash();
  }

  @Test
  void recordingChangesNothing() {
    DecisionLog log = new DecisionLog(Map.of());
    assertThat(hash(1, log)).isEqualTo(run(1, simulator -> {}).hash());
    assertThat(log.decisions())
        .extracting(decision -> decision.key().purpose())
        .contains("draw", "latency");
  }

  @Test
  void theDecisionsAloneRepeatARunUnderAnotherSeed() {
    DecisionLog log = new DecisionLog(Map.of());
    long recorded = hash(1, log);
    assertThat(hash(2, new DecisionLog(Map.of()))).isNotEqualTo(recorded);
    assertThat(hash(2, log.replaying())).isEqualTo(recorded);
  }

  @Test
  void oneDecisionCanBeOverridden() {
    for (long pips = 0; pips < 6; pips++) {
      // The first draw of a is its timer's delay, and the second its first throw.
      DecisionLog log = new DecisionLog(Map.of(new Decision.Key("a", "draw", 1), pips));
      Simulator ended = run(1, simulator -> simulator.decisions.intercept(log));
      assertThat(((Player) ended.world.node("b").node()).heard).startsWith((int) pips);
    }
  }
}
