package dev.orrery.live;

import static dev.orrery.live.Probe.A;
import static dev.orrery.live.Probe.B;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.Link;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.internal.util.events.EventWriter;
import dev.orrery.live.Probe.Note;
import dev.orrery.live.Probe.Ping;
import dev.orrery.run.ScenarioRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What a node may expect of its context, whether that is simulated or live. */
@ParameterizedClass
@EnumSource(ContextConformanceTest.Setting.class)
class ContextConformanceTest {
  enum Setting {
    SIMULATED,
    TCP,
    UDP
  }

  record Noted(String what, List<Integer> numbers) {}

  @Parameter Setting setting;
  @TempDir Path folder;

  private final Probe probe = new Probe();
  private History history;
  private OptionalInt status;

  /** Runs code as a handler of {@code a}, and then lets the nodes run until {@code a} exits. */
  private void run(Consumer<Context<Note>> body) throws Exception {
    if (setting == Setting.SIMULATED) {
      simulate(body);
      return;
    }
    LiveHistory operations = new LiveHistory();
    try (var a =
            builder(A, probe).disk(folder.resolve("disk")).logs(folder).history(operations).bind();
        var b = builder(B, new Probe()).bind()) {
      LiveNode.startAll(List.of(a, b));
      a.call((node, context) -> body.accept(context)).join();
      status = OptionalInt.of(a.exit().get(Probe.PATIENCE_SECONDS, TimeUnit.SECONDS));
    }
    history = operations.history();
  }

  private LiveNode.Builder<Note, Probe> builder(NodeId id, Probe node) {
    return setting == Setting.TCP
        ? LiveNode.tcp(id, node, Probe.NOTES)
        : LiveNode.udp(id, node, Probe.NOTES);
  }

  private void simulate(Consumer<Context<Note>> body) throws IOException {
    SystemDefinition system =
        world -> {
          var nodes = world.nodes(List.of("a", "b"), id -> id.equals(A) ? probe : new Probe());
          world.network(Link.fifo());
          world.check("history", new HistoryKeeper());
          Script script = world.script();
          script.startAll();
          script.call(nodes.get(A), "test", (node, context) -> body.accept(context));
          script.runUntil("a exits", () -> !nodes.get(A).isUp(), ofSeconds(Probe.PATIENCE_SECONDS));
          status = nodes.get(A).exitStatus();
        };
    Result result = ScenarioRun.run(Subject.of("probe", system));
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    EventWriter.writeAll(result.trace(), folder);
  }

  private final class HistoryKeeper implements Check {
    @Override
    public Set<Part> reads() {
      return Set.of(Part.HISTORY);
    }

    @Override
    public Finding check(Evidence evidence) {
      history = evidence.history();
      return Finding.passed();
    }
  }

  private void exitAfter(String event) {
    probe.reactions.put(event, context -> context.exit(0));
  }

  private void runOnce(Consumer<Context<Note>> body) throws Exception {
    run(body.andThen(context -> context.exit(0)));
  }

  @Test
  void aNodeKnowsItselfAndItsPeersAndNoOneElse() throws Exception {
    runOnce(
        context -> {
          assertThat(context.self()).isEqualTo(A);
          assertThat(context.peers()).containsExactly(B);
          assertThatThrownBy(() -> context.send(B, null)).isInstanceOf(NullPointerException.class);
          assertThatThrownBy(() -> context.send(new NodeId("c"), new Ping("")))
              .hasMessageContaining("unknown node 'c'");
        });
  }

  @Test
  void messagesArriveWithTheirSenderOnceTheHandlerHasReturned() throws Exception {
    probe.reactions.put("b Pong[text=é\n]", context -> context.send(A, new Ping("self")));
    exitAfter("a Pong[text=self]");
    run(
        context -> {
          context.broadcast(new Ping("é\n"));
          probe.seen.add("sent");
        });
    assertThat(probe.seen)
        .containsExactly("sent", "b Pong[text=é\n]", "a Ping[text=self]", "a Pong[text=self]");
  }

  @Test
  void aTimerFiresOnceAndNotEarlyUnlessItIsReplacedOrCancelled() throws Exception {
    run(
        context -> {
          long start = context.nanoTime();
          context.setTimer("cancelled", ofMillis(1));
          context.setTimer("put off", ofMillis(1));
          context.setTimer("brought forward", Duration.ofDays(1));
          context.setTimer("never", Duration.ofDays(1_000_000));
          context.cancelTimer("cancelled");
          context.cancelTimer("unknown");
          context.setTimer("brought forward", ofMillis(-1));
          context.setTimer("put off", ofMillis(20), ofMillis(30));
          assertThatThrownBy(() -> context.setTimer("t", ofMillis(2), ofMillis(1)))
              .isInstanceOf(IllegalArgumentException.class);
          probe.reactions.put(
              "timer put off",
              later -> later.exit(later.nanoTime() - start >= ofMillis(20).toNanos() ? 0 : 1));
        });
    assertThat(probe.seen).containsExactly("timer brought forward", "timer put off");
    assertThat(status).hasValue(0);
  }

  @Test
  void chanceStaysInBoundsAndNothingMisbehavesUnasked() throws Exception {
    runOnce(
        context -> {
          assertThat(IntStream.range(0, 200).map(i -> context.random().nextInt(3)).distinct())
              .containsOnly(0, 1, 2);
          assertThatThrownBy(() -> context.random().nextInt(0))
              .isInstanceOf(IllegalArgumentException.class);
          assertThat(context.buggify("point")).isFalse();
          assertThat(context.wallClock()).isAfter(Instant.EPOCH);
        });
  }

  @Test
  void filesHoldWhatWasWritten() throws Exception {
    runOnce(
        context -> {
          Disk disk = context.disk();
          disk.write("d/e/f", new byte[] {9, 9, 9, 9});
          disk.write("d/e/f", new byte[] {1, 2});
          disk.append("d/e/f", new byte[] {3});
          disk.write("d/e/f", 4, new byte[] {5, 6});
          disk.truncate("d/e/f", 5);
          disk.truncate("d/e/f", 50);
          disk.sync("d/e/f");
          disk.append("d/b", new byte[0]);
          disk.write("d/a", new byte[] {7});
          disk.rename("d/e/f", "d/a");
          disk.syncDirectory("d");
          disk.syncDirectory("");
          assertThat(disk.read("d/a")).containsExactly(1, 2, 3, 0, 5);
          assertThat(disk.list("d")).containsExactly("a", "b", "e");
          disk.delete("d/b");
          disk.delete("d/b");
          assertThat(Stream.of("d/a", "d/b", "d/e/f").filter(disk::exists)).containsExactly("d/a");
          assertThat(disk.list("nowhere")).isEmpty();
        });
  }

  @Test
  void badUsesOfTheDiskFailAlike() throws Exception {
    runOnce(
        context -> {
          Disk disk = context.disk();
          disk.write("d/f", new byte[1]);
          List<Runnable> failures =
              List.of(
                  () -> disk.read("none"),
                  () -> disk.read("d"),
                  () -> disk.sync("none"),
                  () -> disk.truncate("none", 0),
                  () -> disk.rename("none", "g"),
                  () -> disk.rename("d/f", "d"),
                  () -> disk.syncDirectory("none"),
                  () -> disk.delete("d"),
                  () -> disk.write("d", new byte[1]),
                  () -> disk.write("d/f/g", new byte[1]));
          failures.forEach(
              failure -> assertThatThrownBy(failure::run).isInstanceOf(UncheckedIOException.class));
          for (String name : List.of("../out", "d//f", "d/./f")) {
            assertThatThrownBy(() -> disk.write(name, new byte[1]))
                .isInstanceOf(IllegalArgumentException.class);
          }
        });
  }

  @Test
  void operationsEndOnceAndTimeOut() throws Exception {
    AtomicLong last = new AtomicLong();
    run(
        context -> {
          Operation done = context.invoke(Call.of("read"), ofMillis(1));
          context.complete(done, 7);
          context.fail(done);
          context.fail(context.invoke(Call.of("write", 1)));
          context.abandon(context.invoke(Call.of("write", 2), ofMillis(1)));
          last.set(context.invoke(Call.of("write", 3), ofMillis(10)).number());
          exitAfter("time-out " + last);
        });
    assertThat(probe.seen).containsExactly("time-out " + last);
    assertThat(history.entries())
        .extracting(entry -> entry.function() + " " + entry.ending() + " " + entry.result())
        .containsExactly(
            "read DONE 7", "write FAILED null", "write UNKNOWN null", "write UNKNOWN null");
  }

  @Test
  void eventsAreLoggedInOneFormatUntilTheExit() throws Exception {
    run(
        context -> {
          context.emit(new Noted("first", List.of(1, 2)));
          context.exit(3);
          context.emit(new Noted("too late", List.of()));
        });
    assertThat(status).hasValue(3);
    List<String> lines = Files.readAllLines(folder.resolve("a.events.jsonl"));
    assertThat(lines.get(0))
        .startsWith("{\"format\":\"orrery-events\",\"version\":1,\"node\":\"a\",\"part\":1");
    assertThat(lines.subList(1, lines.size()))
        .containsExactly(
            "{\"node\":\"a\",\"type\":\"Noted\",\"value\":{\"what\":\"first\",\"numbers\":[1,2]}}",
            "{\"format\":\"orrery-events\",\"version\":1,\"end\":1}");
  }
}
