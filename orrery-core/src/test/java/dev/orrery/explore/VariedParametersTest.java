package dev.orrery.explore;

import static dev.orrery.Verdict.INCONCLUSIVE;
import static dev.orrery.Verdict.PASSED;
import static dev.orrery.Verdict.VIOLATED;
import static dev.orrery.explore.Toy.expect;
import static dev.orrery.explore.Toy.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.run.Replay;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A search covers every value of a parameter from {@code vary}, or says which it took. */
class VariedParametersTest {
  /** Counts up to one varied number in steps of another, whose range depends on the first. */
  private static SystemDefinition counting(int mostSteps, int forbidden) {
    return world -> {
      int steps = world.vary("steps", 1, mostSteps, "how often it counts");
      int stride = world.vary("stride", 1, Math.min(steps, 3), "by how much");
      NodeRef<Toy> node = Toy.idle(world, "a");
      world.action("count", node, (self, context) -> self.count += stride).atMost(steps);
      world.always("allowed", () -> node.state().count != forbidden);
      world.sometimes("past one", () -> node.state().count > 1);
    };
  }

  @Test
  void aFailureThatNeedsTheLastCombinationIsFoundAndReplays() {
    Result result = expect(VIOLATED, counting(3, 9));
    assertThat(result.text()).contains("steps=3, stride=3");
    assertThat(Replay.strict(Subject.of("toy", counting(3, 9)), result.trace()).verdict())
        .isEqualTo(VIOLATED);
    expect(VIOLATED, search(counting(3, 9)).walks(60).seed(1));
  }

  @Test
  void aPassCountsEveryCombinationAndNeedsEachGoalInOnlyOne() {
    Result result = expect(PASSED, counting(3, -1));
    assertThat(result.figure("states")).isEqualTo(2 + 2 * 3 + 3 * 4);
    assertThat(result.text()).contains("steps=1..3, stride=1..3, in 6 combinations");
  }

  @Test
  void aDepthThatCutsOneCombinationDoesNotHideTheNext() {
    expect(VIOLATED, search(counting(3, 3)).depth(1));
    expect(INCONCLUSIVE, search(counting(3, -1)).depth(1));
  }

  @Test
  void tooManyCombinationsAreNoPassUnlessTheBoundsLeaveThemOut() {
    Consumer<World> wide =
        world -> {
          int value = world.vary("value", 1, 1000, "what it takes");
          world.action("set", Toy.idle(world, "a"), (self, context) -> self.count = value);
        };
    assertThat(expect(INCONCLUSIVE, wide::accept).reason()).contains("value=1,", "--set");
    assertThat(expect(PASSED, search(wide::accept).walks(100)).figure("runs")).isEqualTo(100);
    SystemDefinition bounded =
        world -> {
          wide.accept(world);
          world.bounds().leastVariedValues();
        };
    assertThat(expect(PASSED, bounded).text()).contains("varied    value=1\n");
  }
}
