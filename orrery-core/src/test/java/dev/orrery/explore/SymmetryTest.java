package dev.orrery.explore;

import static dev.orrery.Verdict.PASSED;
import static dev.orrery.Verdict.VIOLATED;
import static dev.orrery.explore.Toy.B;
import static dev.orrery.explore.Toy.expect;
import static dev.orrery.explore.Toy.search;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.NodeGroup;
import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A system that tells its interchangeable nodes apart is searched in full, so no bug hides. */
class SymmetryTest {
  /** Interchangeable nodes that each count to two. */
  private static SystemDefinition counters(int size, BiConsumer<World, NodeGroup<Toy>> declare) {
    return world -> {
      NodeGroup<Toy> nodes = world.nodes("n", size, () -> new Toy((self, context, input) -> {}));
      world.action("add", nodes, (self, context) -> self.count++).when(self -> self.count < 2);
      world.bounds().interchangeable(nodes);
      declare.accept(world, nodes);
    };
  }

  private static String failureOf(int size, BiConsumer<World, NodeGroup<Toy>> declare) {
    return expect(VIOLATED, search(counters(size, declare)).withSymmetry()).text();
  }

  private static int count(NodeGroup<Toy> nodes, int index) {
    return nodes.get(index).state().count;
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 6})
  void aPropertyThatNamesNodes(int size) {
    BiConsumer<World, NodeGroup<Toy>> declare =
        (world, nodes) ->
            world.always("p", () -> count(nodes, size - 1) < 2 || count(nodes, 0) != 1);
    assertThat(failureOf(size, declare)).contains("not used, since the property 'p' tells");
  }

  @Test
  void aHandlerThatKnowsItsName() {
    BiConsumer<World, NodeGroup<Toy>> declare =
        (world, nodes) ->
            world
                .action(
                    "check",
                    nodes,
                    (self, context) -> context.always("p", !context.self().name().endsWith("3")))
                .when(self -> self.count == 2);
    assertThat(failureOf(3, declare)).contains("not used, since the step");
  }

  @Test
  void aHistoryVariableThatWatchesOneNode() {
    BiConsumer<World, NodeGroup<Toy>> declare =
        (world, nodes) -> {
          Supplier<Boolean> ahead =
              world.remember(false, was -> was || count(nodes, 2) > count(nodes, 0) + 1);
          world.always("p", () -> !ahead.get());
        };
    assertThat(failureOf(3, declare)).contains("not used, since a history variable");
  }

  @Test
  void aCorrectSystemThatIsNotSymmetricPassesWithAllItsStates() {
    SystemDefinition bounded =
        counters(3, (world, nodes) -> world.bounds().within(() -> count(nodes, 1) < 2));
    Result result = expect(PASSED, search(bounded).withSymmetry());
    assertThat(result.text()).contains("not used, since the condition of bounds().within");
    assertThat(result.figure("states")).isEqualTo(expect(PASSED, bounded).figure("states"));
  }

  @Test
  void aSymmetricSystemKeepsItsReductionUnderFaults() {
    SystemDefinition symmetric =
        counters(3, (world, nodes) -> world.always("p", () -> nodes.all(n -> n.count <= 2)));
    assertThat(expect(PASSED, search(symmetric).withSymmetry()).figure("states")).isEqualTo(10);
    SystemDefinition faulty =
        counters(
            3,
            (world, nodes) -> {
              Toy.idle(world, "b");
              world.network(Link.fifo());
              world.allow(Fault.powerLoss().on(nodes), Fault.disconnect().when(id -> true));
              world
                  .action(
                      "tell",
                      nodes,
                      (self, context) -> {
                        context.disk().write("of " + context.self(), new byte[1]);
                        context.setTimer("for " + context.self(), ofSeconds(1));
                        context.send(B, context.self());
                      })
                  .atMost(1);
            });
    assertThat(expect(PASSED, search(faulty).withSymmetry()).text())
        .contains("symmetry  holds under every renaming");
  }
}
