package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Systems.Probe;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Exploration;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Sweeps and searches whose own settings keep them from the part that matters, and their twins. */
class UntestedPartsTest {
  enum Word {
    ASK,
    ANSWER
  }

  static final class Asker implements Node<Word> {
    final NodeId server;
    boolean answered;

    Asker(NodeId server) {
      this.server = server;
    }

    @Override
    public void onStart(Context<Word> context) {
      onTimer(context, "retry");
    }

    @Override
    public void onTimer(Context<Word> context, String timer) {
      context.send(server, Word.ASK);
      context.setTimer("retry", ofSeconds(1));
    }

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word message) {
      answered = true;
      context.cancelTimer("retry");
    }
  }

  static final class Store implements Node<Word> {
    boolean stored;

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word message) {
      if (!stored) {
        context.disk().write("file", new byte[1]);
        context.disk().sync("file");
        context.disk().syncDirectory(".");
        stored = true;
      }
      context.send(from, Word.ANSWER);
    }
  }

  private static Subject pair(BiConsumer<World, NodeRef<Asker>> more) {
    return Subject.of(
        "pair",
        world -> {
          var store = world.node("store", Store::new);
          var asker = world.node("asker", () -> new Asker(store.id()));
          world.always(
              "kept", () -> !asker.state().answered || store.disk().list(".").contains("file"));
          more.accept(world, asker);
        });
  }

  private static void assertInconclusive(Result result, String... words) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains(words);
  }

  @Test
  void aSweepMustCrashANodeThatWrites() {
    Subject wrong = pair((world, asker) -> world.allow(Fault.powerLoss().on(asker)));
    assertInconclusive(
        CrashSweep.of(wrong).seed(1).run(), "was crashed: store", "Fault.powerLoss().on(store)");
    assertPasses(CrashSweep.of(wrong).seed(1).nodes(List.of("asker")).run());
    assertPasses(
        CrashSweep.of(pair((world, asker) -> world.allow(Fault.powerLoss()))).seed(1).run());
  }

  private static Exploration inFlight(int most) {
    return Exploration.of(
        pair((world, asker) -> world.bounds().within(() -> world.inFlight().size() <= most)));
  }

  @Test
  void aBoundMustLeaveRoomForEachTimer() {
    for (Exploration tight : List.of(inFlight(1), inFlight(1).depthFirst())) {
      Result result = tight.run();
      assertInconclusive(result, "cuts off every use of timer retry,");
      assertThat(result.text()).contains("cut off   2 states outside");
    }
    Result wider = inFlight(2).run();
    assertPasses(wider);
    assertThat(wider.text()).contains("cut off   ");
  }

  static final class Counter extends Probe {
    int count;
  }

  private static Result counting(int most, int resetFrom) {
    SystemDefinition system =
        world -> {
          var node = world.node("n", Counter::new);
          world.action("add", node, (counter, context) -> counter.count++);
          world
              .action("reset", node, (counter, context) -> counter.count = 0)
              .when(counter -> counter.count >= resetFrom);
          world.bounds().within(() -> node.state().count <= most);
        };
    return Exploration.of(Subject.of("counter", system)).run();
  }

  @Test
  void aBoundMustLeaveRoomForEachActionThatItIsInTheWayOf() {
    assertInconclusive(counting(2, 3), "cuts off every use of action reset,");
    assertPasses(counting(3, 3));
    assertPasses(counting(2, 100));
  }

  @Test
  void aBoundMayEndTheSearchAtALastStep() {
    Subject untilAnswered =
        pair(
            (world, asker) ->
                world
                    .bounds()
                    .within(() -> !asker.state().answered && world.inFlight().size() <= 2));
    assertPasses(Exploration.of(untilAnswered).run());
  }

  @Test
  void aLateConstantOfAnEnumIsCalledByItsName() {
    Subject patient =
        pair((world, asker) -> world.always("one at a time", () -> world.inFlight().size() < 2));
    Result result = Exploration.of(patient).run();
    assertBreaks(result, "one at a time");
    assertThat(result.reason()).contains("needs ASK asker -> store delayed");
  }
}
