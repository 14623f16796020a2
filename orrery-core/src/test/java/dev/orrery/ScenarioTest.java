package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.play;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Systems.Gossip;
import dev.orrery.Systems.Probe;
import dev.orrery.Systems.Value;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.run.Transcript;
import dev.orrery.trace.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScenarioTest {
  private static NodeGroup<Gossip> three(World world) {
    var nodes = world.nodes("n", 3, () -> new Gossip(true));
    world.action("raise", nodes, Gossip::raise);
    world.always("small", () -> nodes.get(2).state().value < 3);
    return nodes;
  }

  @Test
  void messagesMoveOnlyAsTheScriptSays() {
    assertPasses(
        play(
            world -> {
              var nodes = three(world);
              Script script = world.script();
              script.startAll();
              script.act(nodes.get(0), "raise");
              script.act(nodes.get(0), "raise");
              script.expect(
                  "held",
                  2,
                  script.hold(Messages.any().matching(Value.class, v -> v.number() == 2)));
              script.duplicate(Messages.any().to(nodes.get(1)));
              script.cut(nodes.get(0), nodes.get(2));
              script.expect("moved", 3, script.deliverRound());
              script.expect(
                  "values", List.of(2, 1, 0), nodes.states().stream().map(n -> n.value).toList());
              script.healAll();
              script.release(Messages.any());
              script.drop(Messages.link(nodes.get(0), nodes.get(1)));
              script.deliverUntilQuiet();
              script.expect(
                  "values", List.of(2, 1, 2), nodes.states().stream().map(n -> n.value).toList());
              script.fire(nodes.get(2), "retry");
              script.expect("pending", 2, script.pending(Messages.any()).size());
              script.runUntil("all agree", () -> nodes.all(n -> n.value == 2), ofSeconds(1));
            }));
  }

  @Test
  void oneNodesTimeCanMoveAlone() {
    assertPasses(
        play(
            world -> {
              var nodes = three(world);
              Script script = world.script();
              script.startAll();
              script.advance(nodes.get(1), ofSeconds(5));
              assertThat(script.pending(Messages.any()))
                  .extracting(Message::from)
                  .containsExactly(nodes.get(1).id(), nodes.get(1).id());
              script.advance(ofMillis(2500));
              assertThat(script.pending(Messages.any())).hasSize(2 + 12);
            }));
  }

  @Test
  void aBrokenPropertyNamesTheStepTheLineTheStatesAndWhatIsPending() {
    Result result =
        play(
            world -> {
              var nodes = three(world);
              Script script = world.script();
              script.startAll();
              for (int i = 0; i < 3; i++) {
                script.act(nodes.get(0), "raise");
              }
              script.deliver(Messages.any().to(nodes.get(2)).number(3));
              throw new IllegalStateException("a failed script goes no further");
            });
    assertBreaks(result, "small");
    assertThat(result.text())
        .contains(
            "Step 7 (deliver n-1 -> n-3 Value[3])",
            "ScenarioTest.java:",
            "n-3  retries=true, value=3",
            "n-1 -> n-2 Value[1]",
            "n-2 timer retry in 1s");
  }

  @Test
  void anImpossibleStepAFalseExpectationAndAnOverrunBoundAllFail() {
    Map<String, BiConsumer<Script, NodeRef<Probe>>> cases =
        Map.of(
            "Step 2 (deliver message to n): the step is not possible: no such message is in flight",
            (script, node) -> script.deliver(Messages.any().to(node)),
            "n has not set the timer t",
            (script, node) -> script.fire(node, "t"),
            "size: expected 1, found 0",
            (script, node) -> script.expect("size", 1, node.state().seen.size()),
            "it did not happen within 1s",
            (script, node) -> script.runUntil("never", () -> false, ofSeconds(1)),
            "Expecting actual not to be empty",
            (script, node) -> assertThat(node.state().seen).isNotEmpty());
    cases.forEach(
        (message, body) -> {
          Result result =
              play(
                  world -> {
                    var node = world.node("n", Probe::new);
                    world.script().startAll();
                    body.accept(world.script(), node);
                  });
          assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
          assertThat(result.reason()).contains(message, "ScenarioTest.java:");
        });
  }

  @Test
  void aSearchGoesOnFromAScriptAndItsTraceReplays() {
    Subject subject =
        Subject.of(
            "s",
            world -> {
              var nodes = three(world);
              world.script().startAll();
              world.script().call(nodes.get(2), "prepare", (node, context) -> node.value = 2);
            });
    Result result = Simulation.of(subject).seed(1).run();
    assertBreaks(result, "small");
    assertThat(result.trace().header().scripted()).isEqualTo(4);
    assertThat(result.figure("steps")).isGreaterThan(4);
    assertThat(Replay.strict(subject, result.trace()).hash()).isEqualTo(result.hash());
  }

  @Test
  void aScenarioIsHeldToItsTranscript(@TempDir Path directory) throws IOException {
    Function<Integer, Result> raising =
        index ->
            play(
                world -> {
                  var nodes = three(world);
                  world.script().startAll();
                  world.script().act(nodes.get(index), "raise");
                  world.script().note("so far");
                });
    Path golden = directory.resolve("golden.txt");
    assertThatThrownBy(() -> Transcript.check(raising.apply(0), golden, "--flag"))
        .hasMessageContaining("--flag");
    Transcript.update(raising.apply(0), golden);
    assertThat(Files.readString(golden))
        .contains("n-1 does raise\n    value: 0 -> 1\n    sends n-2 Value[1]\n", "# so far");
    Files.writeString(golden, "\uFEFF" + Files.readString(golden).replace("\n", "\r\n"));
    assertPasses(Transcript.check(raising.apply(0), golden, "--flag"));
    Result other = Transcript.check(raising.apply(1), golden, "--flag");
    assertBreaks(other, Transcript.PROPERTY);
    assertThat(other.reason()).contains("golden.txt:4", "- n-1 does raise", "+ n-2 does raise");
  }

  @Test
  void anArmedPowerLossLosesWhatWasNotSynced() {
    Systems.assertPasses(
        Systems.play(
            world -> {
              var nodes = world.nodes("n", 12, Systems.Probe::new);
              Script script = world.script();
              script.startAll();
              script.powerLossAfter(nodes, 3);
              for (int i = 0; i < 12; i++) {
                script.call(
                    nodes.get(i),
                    "write",
                    (node, context) ->
                        List.of("a", "b", "c", "d")
                            .forEach(file -> context.disk().write(file, new byte[1])));
                script.expect("a survives", false, nodes.get(i).disk().exists("a"));
              }
            }));
  }

  @Test
  void aStoryOfANodeThatIsGoneDoesNotPass() {
    Result result =
        Systems.play(
            world -> {
              world.node("renamed", Systems.Probe::new);
              world.script().startAll();
              world.script().story().take(new Step.Start("old"));
            });
    assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
    assertThat(result.reason()).contains("'old'");
  }
}
