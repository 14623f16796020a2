package dev.orrery.explore;

import static dev.orrery.explore.Toy.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.NodeRef;
import dev.orrery.World;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A search that goes on from a script knows what the script has done. */
class AfterAScriptTest {
  private static NodeRef<Toy> forgetful(World world) {
    NodeRef<Toy> a = Toy.idle(world, "a");
    world.action("forget", a, (self, context) -> self.count = 0).atMost(1);
    return a;
  }

  private static void set(World world, NodeRef<Toy> a, int count) {
    world.script().call(a, "set", (self, context) -> self.count = count);
  }

  @Test
  void aPropertySeesTheVariablesThatTheScriptFilled() {
    var search =
        search(
            world -> {
              NodeRef<Toy> a = forgetful(world);
              List<Integer> acknowledged = new ArrayList<>();
              world.always("kept", () -> a.state().count >= acknowledged.size());
              world.script().startAll();
              set(world, a, 1);
              acknowledged.add(1);
            });
    assertThat(search.run().property()).isEqualTo("kept");
  }

  @Test
  void aBoundMayBeDeclaredAfterTheScript() {
    var search =
        search(
            world -> {
              forgetful(world);
              world.script().startAll();
              world.bounds().noDeadlockUntil(() -> false);
            });
    assertThat(search.run().property()).isEqualTo("no deadlock");
  }

  @Test
  void anEffectIsOwedForACauseThatHeldOnlyInTheScript() {
    var search =
        search(
            world -> {
              NodeRef<Toy> a = forgetful(world);
              world.leadsTo("served", () -> a.state().count == 1, () -> a.state().count == 9);
              world.script().startAll();
              set(world, a, 1);
              set(world, a, 2);
            });
    assertThat(search.run().property()).isEqualTo("served");
  }
}
