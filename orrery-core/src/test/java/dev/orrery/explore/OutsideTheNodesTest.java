package dev.orrery.explore;

import static dev.orrery.Verdict.ERROR;
import static dev.orrery.Verdict.PASSED;
import static dev.orrery.explore.Toy.expect;
import static dev.orrery.explore.Toy.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.NodeRef;
import dev.orrery.SystemDefinition;
import dev.orrery.Untracked;
import dev.orrery.World;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** State that no node holds is in no state of the search, so a change to it is an error. */
class OutsideTheNodesTest {
  static final class Registry {
    static final Set<String> NAMES = new HashSet<>();
    static final List<String> CONSTANT = Arrays.asList("x", "y");
    static boolean flag;
    @Untracked static int calls;

    private Registry() {}
  }

  /** A node that counts to a limit, and does something more on its last step. */
  private static NodeRef<Toy> counting(World world, int limit, Runnable last) {
    NodeRef<Toy> node = Toy.idle(world, "a");
    world
        .action(
            "count",
            node,
            (self, context) -> {
              if (++self.count == limit) {
                last.run();
              }
            })
        .when(self -> self.count < limit);
    return node;
  }

  @Test
  void aStaticFieldOfAHelperIsNamedHoweverLateItChanges() {
    SystemDefinition definition =
        world -> {
          Registry.NAMES.clear();
          counting(world, 1003, () -> Registry.NAMES.add("x"));
        };
    assertThat(expect(ERROR, definition).reason()).contains("Registry.NAMES");
  }

  @Test
  void aFlagThatGoesBackAndForthIsSeen() {
    assertThat(
            expect(ERROR, world -> counting(world, 3, () -> Registry.flag = !Registry.flag))
                .reason())
        .contains("Registry.flag");
  }

  @Test
  void readingSettingUpAndUntrackedCountingAreFine() {
    expect(
        PASSED,
        search(
                world -> {
                  Registry.flag = !Registry.flag;
                  counting(world, 3, () -> Registry.calls += Registry.CONSTANT.size());
                })
            .workers(2));
  }

  static Stream<Named<BiConsumer<World, BooleanSupplier>>> conditions() {
    return Stream.of(
        Named.of("always", (world, holds) -> world.always("p", holds)),
        Named.of("sometimes", (world, holds) -> world.sometimes("p", holds)),
        Named.of("eventually", (world, holds) -> world.eventually("p", holds)),
        Named.of("leadsTo", (world, holds) -> world.leadsTo("p", holds, () -> true)),
        Named.of("within", (world, holds) -> world.bounds().within(holds)),
        Named.of("deadlock", (world, holds) -> world.bounds().noDeadlockUntil(holds)),
        Named.of("remember", (world, holds) -> world.remember(true, was -> holds.getAsBoolean())),
        Named.of(
            "fault",
            (world, holds) -> world.allow(Fault.restart().when(id -> holds.getAsBoolean()))),
        Named.of(
            "guard",
            (world, holds) ->
                world
                    .action("other", Toy.idle(world, "b"), (self, context) -> {})
                    .when(self -> holds.getAsBoolean())));
  }

  @ParameterizedTest
  @MethodSource("conditions")
  void noConditionMayKeepState(BiConsumer<World, BooleanSupplier> declare) {
    Function<Integer, SystemDefinition> addingEachTime =
        step ->
            world -> {
              int[] asked = {0};
              counting(world, 3, () -> {});
              declare.accept(world, () -> (asked[0] += step) >= 0);
            };
    assertThat(expect(ERROR, addingEachTime.apply(1)).reason()).contains("changes the int[]");
    expect(PASSED, addingEachTime.apply(0));
  }

  @Test
  void aHistoryVariableMustNotChangeInPlace() {
    Function<Boolean, SystemDefinition> copying =
        copies ->
            world -> {
              NodeRef<Toy> node = counting(world, 3, () -> {});
              world.<Set<Integer>>remember(
                  new HashSet<>(),
                  seen -> {
                    Set<Integer> more = copies ? new HashSet<>(seen) : seen;
                    more.add(node.state().count);
                    return more;
                  });
            };
    assertThat(expect(ERROR, copying.apply(false)).reason()).contains("changed in place");
    expect(PASSED, copying.apply(true));
  }

  @Test
  void aPropertyMustNotChangeANodeEvenInTheLastState() {
    SystemDefinition definition =
        world -> {
          NodeRef<Toy> node = counting(world, 300, () -> {});
          world.always("p", () -> node.state().count != 300 || ++node.state().count > 0);
        };
    assertThat(expect(ERROR, definition).reason()).contains("changes the state of a");
  }

  @Test
  void bytesFromTheFactoryMayBeReadAndNotWritten() {
    Function<Integer, SystemDefinition> writingAt =
        when ->
            world -> {
              byte[] common = new byte[1];
              Supplier<Toy> factory =
                  () -> {
                    Toy toy = new Toy((self, context, input) -> {});
                    toy.held = common;
                    return toy;
                  };
              world
                  .action(
                      "count",
                      world.node("a", factory),
                      (self, context) -> {
                        if (++self.count == when) {
                          ((byte[]) self.held)[0] = 1;
                        }
                      })
                  .atMost(100);
            };
    assertThat(expect(ERROR, writingAt.apply(90)).reason()).contains("byte[]");
    expect(PASSED, writingAt.apply(-1));
  }

  @Test
  void aPropertyMustNotDependOnAnUntrackedField() {
    Function<Integer, SystemDefinition> below =
        limit ->
            world -> {
              NodeRef<Toy> node = Toy.idle(world, "a");
              world.action("flip", node, (self, context) -> self.count = ++self.statistic % 2);
              world.always("few", () -> node.state().statistic < limit);
            };
    assertThat(expect(ERROR, below.apply(9)).reason()).contains("@Untracked");
    expect(PASSED, below.apply(1000));
  }
}
