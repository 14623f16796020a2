package dev.orrery;

import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.play;
import static dev.orrery.Systems.simulate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Systems.Gossip;
import dev.orrery.Systems.Value;
import dev.orrery.run.Exploration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Scripts that do not tell the story that was meant, and their correct twins. */
class ScriptSlipsTest {
  private interface Story {
    void tell(Script script, NodeRef<Gossip> sender, NodeRef<Gossip> receiver);
  }

  /** The story begins with one message in flight. */
  private static SystemDefinition system(Story story) {
    return world -> {
      var nodes = world.nodes("n", 2, () -> new Gossip(false));
      world.action("raise", nodes, Gossip::raise).when(node -> node.value < 2);
      world.always("small", () -> nodes.all(node -> node.value < 3));
      Script script = world.script();
      script.startAll();
      script.act(nodes.get(0), "raise");
      story.tell(script, nodes.get(0), nodes.get(1));
    };
  }

  private static void assertInconclusive(Result result, String... words) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains(words);
  }

  private static void assertPassesQuietly(Story story) {
    Result result = play(system(story));
    assertPasses(result);
    assertThat(result.text()).doesNotContain("noticed");
  }

  @Test
  void aSelectorMustMatchSomeMessage() {
    List<BiConsumer<Script, Predicate<Message>>> calls =
        List.of(
            (script, which) -> script.dropAll(which),
            Script::hold,
            Script::release,
            Script::deliverAll,
            Script::deliverUntilQuiet);
    for (var call : calls) {
      assertInconclusive(
          play(system((script, a, b) -> call.accept(script, Messages.link(b, a)))),
          "(message from n-2 to n-1) at ScriptSlipsTest.java:",
          "matches no message");
      assertPassesQuietly((script, a, b) -> call.accept(script, Messages.link(a, b)));
    }
  }

  @Test
  void soItMustWhenASearchFollows() {
    SystemDefinition wrong = system((script, a, b) -> script.dropAll(Messages.link(b, a)));
    SystemDefinition right = system((script, a, b) -> script.dropAll(Messages.link(a, b)));
    assertInconclusive(simulate(wrong, 5), "matches no message");
    assertPasses(simulate(right, 5));
    assertInconclusive(Exploration.of(Subject.of("s", wrong)).run(), "matches no message");
    assertPasses(Exploration.of(Subject.of("s", right)).run());
  }

  @Test
  void aScriptMayKnowThatThereIsNone() {
    assertPassesQuietly(
        (script, a, b) -> script.expect("no answer", 0, script.dropAll(Messages.link(b, a))));
    assertPassesQuietly(
        (script, a, b) -> {
          for (NodeRef<Gossip> from : List.of(b, a, b)) {
            script.dropAll(Messages.any().from(from));
          }
          script.dropAll(Messages.any());
        });
  }

  private record Vocabulary(Script script) {
    void silence(Addresses node) {
      script.dropAll(Messages.any().from(node));
    }
  }

  @Test
  void aVocabularyMayHaveMoreThanOneStoryNeeds() {
    Result result = play(system((script, a, b) -> new Vocabulary(script).silence(b)));
    assertPasses(result);
    assertThat(result.text()).contains("noticed   dropAll(message from n-2) at");
  }

  @Test
  void aDropAtTheWrongMomentIsNoticed() {
    Result result =
        play(
            system(
                (script, a, b) -> {
                  script.deliverRound();
                  script.dropAll(Messages.any().ofType(Value.class));
                }));
    assertPasses(result);
    assertThat(result.text()).contains("noticed   dropAll(message of type Value) at");
  }

  @Test
  void theStateOfAProcessThatDiedProvesNothing() {
    Story stale =
        (script, a, b) -> {
          Gossip receiver = b.state();
          script.deliverRound();
          script.restart(b);
          script.expect("sent", a.state().value == 1);
          script.expect("the value survives", 1, receiver.value);
        };
    assertInconclusive(play(system(stale)), "state() of n-2 at ScriptSlipsTest.java:");
  }

  @Test
  void aStateMayBeReadBeforeARestartOrComparedWithTheNewOne() {
    assertPassesQuietly(
        (script, a, b) -> {
          Gossip receiver = b.state();
          script.deliverRound();
          int before = receiver.value;
          script.restart(b);
          script.expect("it was told", before, a.state().value);
        });
    assertPassesQuietly(
        (script, a, b) -> {
          Gossip old = b.state();
          script.deliverRound();
          script.restart(b);
          script.expect("it forgets", b.state().value < old.value);
        });
    assertPassesQuietly(
        (script, a, b) -> {
          Gossip receiver = b.state();
          if (script.deliverRound() == 1) {
            script.restart(b);
          } else {
            script.expect("untold", 0, receiver.value);
          }
        });
  }

  @Test
  void aBroadcastToNobodyIsNoticed() {
    for (int nodes : List.of(1, 2)) {
      SystemDefinition system =
          world ->
              world
                  .action("raise", world.nodes("n", nodes, () -> new Gossip(false)), Gossip::raise)
                  .when(node -> node.value < 1);
      for (Result result :
          List.of(simulate(system, 5), Exploration.of(Subject.of("s", system)).run())) {
        assertPasses(result);
        assertThat(result.text().contains("broadcast to nobody")).isEqualTo(nodes == 1);
      }
    }
  }
}
