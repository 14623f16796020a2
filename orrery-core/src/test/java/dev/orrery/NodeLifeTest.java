package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.play;
import static dev.orrery.Systems.simulate;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Systems.Probe;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class NodeLifeTest {
  private interface OneNode {
    void run(Script script, NodeRef<Probe> node, NodeRef<Probe> other) throws Exception;
  }

  private static Result withNode(OneNode body) {
    return play(
        world -> {
          var nodes = world.nodes("n", 2, Probe::new);
          world.script().startAll();
          body.run(world.script(), nodes.get(0), nodes.get(1));
        });
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @Test
  void aCrashKeepsEveryWriteAndAPowerLossOnlyWhatWasSynced() {
    assertPasses(
        withNode(
            (script, node, other) -> {
              script.call(
                  node,
                  "write",
                  (probe, context) -> {
                    context.disk().append("log", bytes("safe"));
                    context.disk().sync("log");
                    context.disk().syncDirectory("");
                    context.disk().append("log", bytes(" unsafe"));
                    probe.seen.add("memory");
                  });
              script.restart(node);
              assertThat(node.state().seen).isEmpty();
              assertThat(node.disk().read("log")).isEqualTo(bytes("safe unsafe"));
              script.powerLoss(node);
              assertThat(node.disk().read("log")).isEqualTo(bytes("safe"));
            }));
  }

  @Test
  void aCrashInsideAHandlerKeepsAPrefixOfItsEffectsAndThrowsNothing() {
    AtomicBoolean ranToItsEnd = new AtomicBoolean();
    assertPasses(
        withNode(
            (script, node, other) -> {
              script.crashAfter(node, 1);
              script.call(
                  node,
                  "work",
                  (probe, context) -> {
                    context.broadcast("first");
                    context.disk().write("file", bytes("late"));
                    context.broadcast("second");
                    ranToItsEnd.set(context.disk().exists("file"));
                  });
              assertThat(node.isUp()).isFalse();
              assertThat(node.disk().exists("file")).isFalse();
              script.deliverUntilQuiet();
              assertThat(other.state().seen).containsExactly("first");
            }));
    assertThat(ranToItsEnd).isTrue();
  }

  @Test
  void timersFollowTheMonotonicClockAndNotTheWallClock() {
    assertPasses(
        withNode(
            (script, node, other) -> {
              script.call(node, "set", (probe, context) -> context.setTimer("t", ofSeconds(11)));
              Instant wall = node.wallClock();
              long monotonic = node.nanoTime();
              script.stepClock(node, Duration.ofHours(-1));
              assertThat(node.nanoTime()).isEqualTo(monotonic);
              script.drift(node, 0.1);
              script.advance(ofMillis(9_999));
              assertThat(node.state().seen).isEmpty();
              script.advance(ofMillis(1));
              assertThat(node.state().seen).containsExactly("timer t");
              assertThat(node.wallClock()).isEqualTo(wall.minusSeconds(3600 - 11));
              assertThat(other.wallClock()).isEqualTo(wall.plusSeconds(10));
            }));
  }

  @Test
  void aPausedNodeCatchesUpWhenItResumes() {
    assertPasses(
        withNode(
            (script, node, other) -> {
              script.call(node, "set", (probe, context) -> context.setTimer("t", ofSeconds(1)));
              script.pause(node);
              script.call(other, "send", (probe, context) -> context.broadcast("hello"));
              script.runFor(ofSeconds(5));
              assertThat(node.state().seen).isEmpty();
              script.resume(node);
              script.runFor(ofMillis(1));
              assertThat(node.state().seen).containsExactlyInAnyOrder("hello", "timer t");
            }));
  }

  @Test
  void operationsEndDoneFailedOrUnknown() {
    List<History.Ending> endings = new ArrayList<>();
    Check collect =
        new Check() {
          @Override
          public Set<Part> reads() {
            return Set.of(Part.HISTORY);
          }

          @Override
          public Finding check(Evidence evidence) {
            evidence.history().entries().forEach(entry -> endings.add(entry.ending()));
            return Finding.passed();
          }
        };
    assertPasses(
        play(
            world -> {
              var node = world.node("client", Probe::new);
              world.check("collect", collect);
              Script script = world.script();
              script.startAll();
              script.call(
                  node,
                  "invoke",
                  (probe, context) -> {
                    context.complete(context.invoke(Call.of("read"), ofSeconds(1)), 1);
                    context.fail(context.invoke(Call.of("write", 2), ofSeconds(1)));
                    context.invoke(Call.of("write", 3), ofSeconds(1));
                    context.invoke(Call.of("write", 4));
                  });
              script.advance(ofSeconds(2));
              assertThat(node.state().seen).containsExactly("timeout 3");
              script.call(
                  node,
                  "late",
                  (probe, context) -> context.complete(new Operation(node.id(), 3), null));
              script.crash(node);
            }));
    assertThat(endings)
        .containsExactly(
            History.Ending.DONE,
            History.Ending.FAILED,
            History.Ending.UNKNOWN,
            History.Ending.UNKNOWN);
  }

  @Test
  void aNamedPointMisbehavesInSomeRunsOnlyAndOnlyIfAllowed() {
    Function<Boolean, SystemDefinition> system =
        allowed ->
            world -> {
              var node = world.node("n", Probe::new);
              world.action(
                  "work",
                  node,
                  (probe, context) -> context.sometimes("odd", context.buggify("odd")));
              if (allowed) {
                world.allow(Fault.buggify());
              }
            };
    assertThat(simulate(system.apply(true), 400).figures().get("reached").get("odd").asInt())
        .isBetween(20, 200);
    assertThat(simulate(system.apply(false), 400).figures().get("reached").get("odd").asInt())
        .isZero();
  }

  @Test
  void onlyAMinorityIsLostAndAPropertyThatNeedsEveryoneIsCaught() {
    Function<Integer, SystemDefinition> needing =
        count ->
            world -> {
              var nodes = world.nodes("n", 5, Probe::new);
              world.action("work", nodes, (probe, context) -> {});
              world.allow(Fault.restart(), Fault.lostForGood());
              world.eventually("enough", () -> nodes.survivors().size() >= count);
            };
    assertPasses(simulate(needing.apply(3), 300));
    assertBreaks(simulate(needing.apply(4), 300), "enough");
  }

  @Test
  void aCauseWithoutItsEffectIsCaught() {
    Function<Double, SystemDefinition> losing =
        loss ->
            world -> {
              var nodes = world.nodes("n", 2, Probe::new);
              world.network(Link.unordered().loss(loss));
              world
                  .action(
                      "ask",
                      nodes.get(0),
                      (probe, context) -> {
                        probe.seen.add("asked");
                        context.broadcast("question");
                      })
                  .atMost(1);
              world.leadsTo(
                  "heard",
                  () -> !nodes.get(0).state().seen.isEmpty(),
                  () -> !nodes.get(1).state().seen.isEmpty());
            };
    assertPasses(simulate(losing.apply(0.0), 200));
    assertBreaks(simulate(losing.apply(0.5), 200), "heard");
  }
}
