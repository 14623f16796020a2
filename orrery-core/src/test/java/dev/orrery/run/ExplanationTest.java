package dev.orrery.run;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Latency;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The text of a long failure, of which nearly all steps are beside the point. */
class ExplanationTest {
  private static final NodeId STORE = new NodeId("store");

  sealed interface Word {}

  record Ping() implements Word {}

  record Put(String item) implements Word {}

  record Get() implements Word {}

  record Value(String item) implements Word {}

  /** Keeps its item in memory alone. */
  static final class Store implements Node<Word> {
    String item = "nothing";

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word word) {
      if (word instanceof Put put) {
        item = put.item();
      } else if (word instanceof Get) {
        context.send(from, new Value(item));
      }
    }
  }

  /** Stores an item, reads it back once, and pings all the while. */
  static final class Client implements Node<Word> {
    String got = "no answer";

    @Override
    public void onStart(Context<Word> context) {
      context.emit(new Put("parcel-17"));
      context.send(STORE, new Put("parcel-17"));
      context.setTimer("read", ofSeconds(4));
      onTimer(context, "ping");
    }

    @Override
    public void onTimer(Context<Word> context, String timer) {
      context.send(STORE, timer.equals("read") ? new Get() : new Ping());
      context.setTimer("ping", ofMillis(100));
    }

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word word) {
      got = ((Value) word).item();
      context.emit((Value) word);
    }
  }

  private static NodeRef<Client> declare(World world) {
    NodeRef<Store> store = world.node(STORE.name(), Store::new);
    world.allow(Fault.restart().on(store));
    world.phases(ofSeconds(5), ofSeconds(10));
    return world.node("client", Client::new);
  }

  private static void forgetful(World world) {
    NodeRef<Client> client = declare(world);
    world.eventually("the item comes back", () -> client.state().got.equals("parcel-17"));
  }

  private static void checked(World world) {
    declare(world);
    world.eventually("time passes", () -> true);
    world.check(
        "nothing is forgotten",
        new Check() {
          @Override
          public Set<Part> reads() {
            return Set.of(Part.EVENTS_IN_ORDER);
          }

          @Override
          public Finding check(Evidence evidence) {
            List<Event> events = evidence.events();
            return events.size() > 1 && events.get(1).value().equals(new Value("nothing"))
                ? Finding.violated("parcel-17 is gone").pointingAt(events.get(0), events.get(1))
                : Finding.passed();
          }
        });
  }

  private static Simulation search(SystemDefinition system) {
    return Simulation.of(Subject.of("parcels", system)).seed(1).runs(200).workers(1);
  }

  @Test
  void theTextGoesFromWhatThePropertyReadBackToTheFault(@TempDir Path folder) throws IOException {
    Result result = search(ExplanationTest::forgetful).run();
    assertThat(result.trace().steps()).isGreaterThan(200);
    assertThat(result.text().lines()).hasSizeLessThanOrEqualTo(57);
    assertThat(result.text())
        .containsSubsequence(
            "with 1 fault",
            "faults stopped, yet",
            "the property read",
            "client  got=nothing (since step ",
            "1 fault; the run passes without it",
            "store crashes",
            "what led to it",
            "Get[]",
            "  * ",
            "Value[nothing]  got: no answer -> nothing",
            "time is up, and the property is still false",
            "times: Ping[]",
            "nothing is sent by store");
    assertThat(result.text().lines().filter(line -> line.contains("Ping[]"))).hasSizeLessThan(6);
    Trace stored = TraceFile.read(TraceFile.save(result.trace(), folder, "parcels"));
    assertThat(stored.outcome().inputs().reads()).containsExactly(new Trace.Read("client", ""));
  }

  @Test
  void aCheckPointsAtItsSteps() {
    Result result = search(ExplanationTest::checked).withoutShrinking().run();
    Trace trace = result.trace();
    assertThat(trace.outcome().inputs().steps()).hasSize(2).doesNotContain(trace.steps());
    assertThat(result.text()).containsSubsequence("parcel-17 is gone", "Put[parcel-17]", "crashes");
    assertThat(result.text().lines().filter(line -> line.startsWith("  * ")))
        .satisfiesExactly(
            put -> assertThat(put).contains("emits Put"),
            value -> assertThat(value).contains("emits Value"));
  }

  @Test
  void aFaultThatWasNotTriedWithoutIsNotCalledNeeded() {
    assertThat(search(ExplanationTest::forgetful).withoutShrinking().run().text())
        .contains("store crashes")
        .doesNotContain("passes without");
  }

  @Test
  void shrinkingEndsWithItsTimeAndProgressNamesEachPhase() {
    List<String> progress = new CopyOnWriteArrayList<>();
    Result bounded = search(ExplanationTest::forgetful).shrinkTime(Duration.ofNanos(1)).run();
    Result shrunk = search(ExplanationTest::forgetful).onProgress(progress::add).run();
    assertThat(bounded.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(bounded.trace().steps()).isGreaterThan(shrunk.trace().steps());
    assertThat(progress.stream().map(line -> line.substring(0, line.indexOf(':'))))
        .containsSubsequence("shrinking", "recording")
        .isSubsetOf("starting", "searching", "repeating", "shrinking", "recording");
  }

  @Test
  void aWindowOfLateMessagesIsNotCountedAsAFault() {
    Result result =
        search(
                world -> {
                  world.network(
                      Link.unordered()
                          .latency(Latency.longTail(ofMillis(1), ofMillis(2), ofSeconds(20))));
                  world.node(STORE.name(), Store::new);
                  NodeRef<Client> client = world.node("client", Client::new);
                  world.phases(ofSeconds(5), ofSeconds(60));
                  world.eventually("it comes back", () -> client.state().got.equals("parcel-17"));
                })
            .run();
    assertThat(result.text().lines().findFirst().orElseThrow()).endsWith("with late messages");
  }

  @Test
  void whatAPropertyReadsThroughAHistoryVariableCountsAsRead(@TempDir Path folder)
      throws IOException {
    Result result =
        search(
                world -> {
                  NodeRef<Client> client = declare(world);
                  Supplier<String> got = world.remember("", before -> client.state().got);
                  Supplier<Integer> length = world.remember(0, before -> got.get().length());
                  world.eventually(
                      "it comes back", () -> length.get() == 9 && got.get().startsWith("parcel"));
                })
            .run();
    Trace stored = TraceFile.read(TraceFile.save(result.trace(), folder, "parcels"));
    assertThat(stored.outcome().inputs().remembered())
        .containsExactly(
            new Trace.Remembered("7", List.of()),
            new Trace.Remembered("nothing", List.of(new Trace.Read("client", ""))));
    assertThat(result.text())
        .containsSubsequence(
            "the property read", "got=nothing", "remembered", "value=7", "  * ", "Value[nothing]");
  }

  /** Prints bytes, and has a long state. */
  static final class Noisy implements Node<Word> {
    String state = "";

    @Override
    public void onStart(Context<Word> context) {
      onTimer(context, "tick");
    }

    @Override
    public void onTimer(Context<Word> context, String timer) {
      state = "\0\1\33[2J" + context.random().nextInt(1000) + "x".repeat(300);
      context.send(context.random().pick(context.peers()), new Put(state));
      context.setTimer("tick", ofMillis(200));
    }

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word word) {}
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 200})
  void theTextFitsInSixtyLinesAndHasNoEscapesHoweverMuchThereIsToSay(int reasonLines) {
    Result result =
        search(
                world -> {
                  world.nodes("noisy", 14, Noisy::new);
                  world.allow(Fault.restart(), Fault.partition(), Fault.pause());
                  world.phases(ofSeconds(10), ofSeconds(1));
                  world.eventually("time passes", () -> true);
                  world.check(
                      "it ends well",
                      new Check() {
                        @Override
                        public Set<Part> reads() {
                          return Set.of();
                        }

                        @Override
                        public Finding check(Evidence evidence) {
                          return Finding.violated("no\n".repeat(reasonLines));
                        }
                      });
                })
            .withoutShrinking()
            .run();
    Result padded = Outcome.of(result).showing(new Section.Remark("more\n".repeat(50)));
    for (Result one : List.of(result, padded)) {
      assertThat(Results.text(one, "replay\nreport").lines()).hasSizeLessThanOrEqualTo(60);
      assertThat(one.text()).contains("what led to it").doesNotContain("\\x", "\33");
    }
  }

  @Test
  void aFailureAsTheNodesStartIsNotCountedInSteps() {
    Result result =
        search(
                world -> {
                  world.node("store", Store::new);
                  world.always("never", () -> false);
                })
            .run();
    assertThat(result.text()).contains("at the start").doesNotContain("0 steps");
  }
}
