package dev.orrery.explore;

import static dev.orrery.explore.Toy.B;
import static dev.orrery.explore.Toy.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.Untracked;
import dev.orrery.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Systems that break the rules on which the search relies get an error, and never a pass. */
class RefusalTest {
  @Untracked private static final AtomicInteger TICKETS = new AtomicInteger();

  private static String errorOf(BiConsumer<Toy, Context<Object>> action) {
    return errorOf(
        world -> {
          world.action("go", Toy.idle(world, "a"), action).atMost(2);
          Toy.idle(world, "b");
        });
  }

  private static String errorOf(SystemDefinition definition) {
    Result result = search(definition).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.ERROR);
    return result.reason();
  }

  @Test
  void stateThatCannotBeCapturedIsNamedByItsPath() {
    record Pool(Map<String, List<Thread>> workers) {}
    assertThat(
            errorOf(
                (self, context) ->
                    self.held = new Pool(Map.of("io", List.of(new Thread(() -> {}))))))
        .contains("Toy.held.workers[io][0] is a java.lang.Thread");
  }

  @Test
  void aHandlerThatIsNotDeterministic() {
    assertThat(errorOf((self, context) -> self.count = TICKETS.incrementAndGet()))
        .contains("not deterministic", "a does go");
  }

  @Test
  void aMutableObjectSharedThroughAMessage() {
    assertThat(
            errorOf(
                (self, context) -> {
                  self.held = new ArrayList<>(List.of(1));
                  context.send(B, self.held);
                }))
        .contains("a shares an object with b", "Toy.held is a mutable ArrayList");
  }

  @Test
  void aMutableObjectSharedThroughTheFactory() {
    assertThat(
            errorOf(
                world -> {
                  List<Integer> shared = new ArrayList<>();
                  world.nodes(
                      "n",
                      2,
                      () -> {
                        Toy toy = new Toy((self, context, input) -> {});
                        toy.held = shared;
                        return toy;
                      });
                }))
        .contains("n-1 shares an object", "Toy.held");
  }

  @Test
  void stateKeptInTheDefinition() {
    assertThat(
            errorOf(
                world -> {
                  int[] taken = {0};
                  world.action("go", Toy.idle(world, "a"), (self, context) -> taken[0]++).atMost(5);
                  world.always("few", () -> taken[0] < 3);
                }))
        .contains("changes the int[] that a lambda in RefusalTest captures");
  }

  @Test
  void aConditionThatLooksAtAnotherNode() {
    assertThat(
            errorOf(
                world -> {
                  var b = Toy.idle(world, "b");
                  world
                      .action("go", Toy.idle(world, "a"), (self, context) -> {})
                      .when(self -> b.state().count > 0);
                }))
        .contains("beyond its own node");
  }

  @Test
  void aViewOfANodesListThatIsSent() {
    assertThat(
            errorOf(
                (self, context) -> {
                  List<Integer> list = new ArrayList<>();
                  self.held = list;
                  context.send(B, Collections.unmodifiableList(list));
                }))
        .contains("a message to b shares an object with a", "view of a mutable collection");
  }

  @Test
  void aClockThatIsNotThere() {
    assertThat(errorOf((self, context) -> self.held = context.wallClock()))
        .contains("bounds().time(tick, horizon)");
  }

  @Test
  void tooManyOutcomes() {
    assertThat(errorOf((self, context) -> self.count = context.random().nextInt(1 << 30)))
        .contains("random outcomes");
  }

  @Test
  void aCaptureThatCannotBeCopiedIsNamedByItsField() {
    assertThat(
            errorOf(
                (self, context) -> {
                  Thread thread = new Thread(() -> {});
                  Predicate<Integer> alive = n -> thread.isAlive();
                  self.held = alive.negate();
                }))
        .contains("Toy.held.(captured Predicate).(captured Thread) is a java.lang.Thread");
  }
}
