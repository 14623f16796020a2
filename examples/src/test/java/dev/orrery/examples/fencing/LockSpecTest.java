package dev.orrery.examples.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.check.trace.TraceValidation;
import dev.orrery.run.Exploration;
import dev.orrery.run.Simulation;
import dev.orrery.spec.Spec;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One line holds a system to a spec, under either search. */
class LockSpecTest {
  record Lock(boolean held, int token) {
    List<Lock> grant() {
      return held ? List.of() : List.of(new Lock(true, token + 1));
    }

    List<Lock> release() {
      return held ? List.of(new Lock(false, token)) : List.of();
    }
  }

  record Granted(int token) {}

  static final Spec<Lock> SPEC =
      Spec.startingAt(List.of(new Lock(false, 0)))
          .action("Grant", Lock::grant)
          .action("Release", Lock::release);

  static final TraceValidation<Lock> CHECK =
      TraceValidation.against(SPEC)
          .on(
              Granted.class,
              (e, claim) -> claim.takes("Grant").shows("token", Lock::token, e.token()))
          .unlogged("Release");

  /** Keeps its last token in memory alone. */
  static final class Server implements Node<String> {
    int token;

    void grant(Context<String> context) {
      context.emit(new Granted(++token));
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  private static void define(World world) {
    world.action("grant", world.node("server", Server::new), Server::grant).atMost(3);
    world.check("follows the spec", CHECK);
  }

  private static void defineWithRestarts(World world) {
    define(world);
    world.allow(Fault.restart().atMost(1));
  }

  private static List<Result> searches(Subject subject) {
    return List.of(Simulation.of(subject).seed(1).runs(200).run(), Exploration.of(subject).run());
  }

  @Test
  void risingTokensFollowTheSpec() {
    assertThat(searches(Subject.of("lock", LockSpecTest::define)))
        .allSatisfy(
            result -> assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED));
  }

  @Test
  void aTokenThatStartsAgainDoesNot() {
    assertThat(searches(Subject.of("lock", LockSpecTest::defineWithRestarts)))
        .allSatisfy(
            result ->
                assertThat(result.text()).contains("VIOLATED", "token differs: logged 1, spec 2"));
  }
}
