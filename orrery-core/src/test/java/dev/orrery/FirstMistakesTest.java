package dev.orrery;

import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.simulate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Systems.Probe;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The mistakes of a first test are named, where they could easily be a quiet pass. */
class FirstMistakesTest {
  static class RealLease extends Probe {
    @Override
    public void onStart(Context<String> context) {
      context.always("not expired", Instant.now().isBefore(Instant.MAX));
    }
  }

  static final class Heir extends RealLease {}

  static final class Gambler extends Probe {
    final int stake = new Random().nextInt(1);
  }

  static final class Seeded extends Probe {
    final int stake = new Random(1).nextInt(6);
  }

  private static SystemDefinition busy(Supplier<Probe> factory) {
    return world -> {
      world.action("work", world.node("n", factory), (probe, context) -> {}).atMost(2);
      world.allow(Fault.restart());
    };
  }

  private static String errorOf(Result result) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.ERROR);
    return result.reason();
  }

  @Test
  void theRealClockIsAnErrorEvenIfEveryRunRepeats() {
    assertThat(errorOf(simulate(busy(Heir::new), 5)))
        .contains("RealLease.", " calls java.time.Instant.now()", "context.wallClock()");
    assertThat(errorOf(Exploration.of(Subject.of("s", busy(RealLease::new))).run()))
        .contains("Instant.now()");
  }

  @Test
  void onlyAnUnseededRandomIsAnError() {
    assertThat(errorOf(simulate(busy(Gambler::new), 5))).contains("new java.util.Random()");
    assertPasses(simulate(busy(Seeded::new), 5));
  }

  @Test
  void anObjectThatSurvivesItsCrashIsAnError() {
    SystemDefinition system =
        world -> {
          Probe only = new Probe();
          busy(() -> only).define(world);
        };
    assertThat(errorOf(simulate(system, 20))).contains("the factory of n gave the same object");
  }

  @Test
  void aPinnedTraceOfOtherNodesProvesNothing() {
    Result found = Simulation.of(Subject.of("lease", Systems::lease)).seed(1).run();
    SystemDefinition renamed =
        world -> {
          world.option("clock", "", "wall", "monotonic");
          busy(Probe::new).define(world);
        };
    Result result = Replay.lenient(Subject.of("lease", renamed), found.trace());
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains("lacks: server, client-1, client-2");
  }

  @Test
  void aScenarioSaysWhatItDidNotJudge() {
    for (boolean settles : List.of(false, true)) {
      SystemDefinition system =
          world -> {
            world.eventually("it is up", world.node("n", Probe::new)::isUp);
            world.script().startAll();
            if (settles) {
              world.script().settle();
            }
          };
      Result result = ScenarioRun.run(Subject.of("s", system));
      assertPasses(result);
      assertThat(result.text().contains("UNJUDGED  it is up")).isEqualTo(!settles);
    }
  }

  @Test
  void aPassShowsANodeThatExitedWithAFailure() {
    for (int status : List.of(0, 3)) {
      SystemDefinition system =
          world ->
              world.action(
                  "quit", world.node("n", Probe::new), (probe, context) -> context.exit(status));
      assertThat(simulate(system, 10).text().contains("noticed   n exited with status"))
          .isEqualTo(status != 0);
    }
  }

  @Test
  void aSearchWithNoEndSaysHowToBoundIt() {
    SystemDefinition endless =
        world ->
            world.action("note", world.node("n", Probe::new), (n, context) -> n.seen.add("more"));
    Result result = Exploration.of(Subject.of("s", endless)).depth(3).run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.text()).contains("bounds().within");
  }

  @Test
  void aSharedLoggerIsToldOfUntracked() {
    List<String> log = new ArrayList<>();
    final class Chatty extends Probe {
      final List<String> lines;

      Chatty(List<String> lines) {
        this.lines = lines;
      }

      @Override
      public void onStart(Context<String> context) {
        context.always("quiet", lines.isEmpty());
      }
    }
    Result result = Exploration.of(Subject.of("s", busy(() -> new Chatty(log)))).run();
    assertThat(errorOf(result)).contains("Chatty.lines", "@Untracked");
  }
}
