package dev.orrery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Replay;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashSweepTest {
  private static final Subject COUNTER = Subject.of("counter", CrashSweepTest::counter);

  record Issued(int number) {}

  /** Issues a new number at its start and on request, and must never issue one twice. */
  static final class Counter implements Node<Issued> {
    private final String flaw;

    Counter(String flaw) {
      this.flaw = flaw;
    }

    @Override
    public void onStart(Context<Issued> context) {
      if (flaw.equals("rewrite") && context.disk().exists("count")) {
        context.disk().write("count", context.disk().read("count"));
      }
      issue(context);
    }

    void issue(Context<Issued> context) {
      Disk disk = context.disk();
      byte[] old = disk.exists("count") ? disk.read("count") : new byte[0];
      int next = old.length == 0 ? 1 : old[0] + 1;
      disk.write("new", new byte[] {(byte) next});
      disk.sync("new");
      disk.rename("new", "count");
      if (!flaw.equals("directory")) {
        disk.syncDirectory("");
      }
      context.emit(new Issued(next));
    }

    @Override
    public void onMessage(Context<Issued> context, NodeId from, Issued message) {}
  }

  static void counter(World world) {
    String flaw = world.option("flaw", "", "none", "directory", "rewrite");
    int requests = world.parameter("requests", 2, 0, 9, "");
    NodeRef<Counter> counter = world.node("counter", () -> new Counter(flaw));
    world.node("bystander", () -> (Node<Issued>) (context, from, message) -> {});
    world.action("issue", counter, Counter::issue).atMost(requests);
    world.check(
        "no number twice",
        new Check() {
          @Override
          public Set<Part> reads() {
            return Set.of(Part.EVENTS_IN_ORDER);
          }

          @Override
          public Finding check(Evidence evidence) {
            List<Record> all = evidence.events().stream().map(Event::value).toList();
            return Set.copyOf(all).size() == all.size()
                ? Finding.passed()
                : Finding.violated("issued " + all);
          }
        });
  }

  private static CrashSweep sweep(Subject subject) {
    return CrashSweep.of(subject).seed(1);
  }

  @Test
  void passesASoundSystemAndMapsEveryPoint() {
    Result result = sweep(COUNTER).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    // Three numbers, five changes each, before and after each; and the end of the run.
    assertThat(result.figure("points")).isEqualTo(31);
    JsonNode points = result.figures().at("/sweep/points");
    assertThat(points.findValuesAsText("label"))
        .startsWith("before create new", "after create new", "before write new")
        .contains("after rename new to count", "before sync /")
        .endsWith("at the end of the run");
    assertThat(points.findValuesAsText("outcome")).hasSize(93).containsOnly("passed");
    long runs = points.findValues("runs").stream().mapToLong(JsonNode::asLong).sum();
    assertThat(result.figure("runs")).isEqualTo(runs + 1);
    assertThat(sweep(COUNTER).workers(1).run().hash()).isEqualTo(result.hash());
  }

  @Test
  void aFailureIsAnOrdinaryTrace(@TempDir Path folder) throws IOException {
    Subject flawed = COUNTER.with("flaw", "directory");
    Result result = sweep(flawed).run();
    assertThat(result.property()).as(result.text()).isEqualTo("no number twice");
    assertThat(result.figures().at("/sweep/points").findValuesAsText("outcome"))
        .contains("passed", "violated", "not run");
    TraceFile.write(result.trace(), folder.resolve("trace.jsonl"));
    Trace trace = TraceFile.read(folder.resolve("trace.jsonl"));
    assertThat(Replay.strict(flawed, trace).hash()).isEqualTo(result.hash());
    assertThat(Replay.plan(flawed, trace).property()).isEqualTo("no number twice");
    assertThat(Replay.plan(COUNTER.with("flaw", "none"), trace).verdict())
        .isEqualTo(Verdict.PASSED);
    assertThat(sweep(flawed).disks(0).run().verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void crashesAfterTheLastEffectToo() {
    Result result = sweep(COUNTER.with("flaw", "directory").with("requests", "0")).run();
    assertThat(result.text()).contains("power loss at the end of the run");
  }

  @Test
  void findsWhatOnlyACrashDuringRecoveryShows() {
    Subject flawed = COUNTER.with("flaw", "rewrite");
    assertThat(sweep(flawed).withoutSecondCrash().run().verdict()).isEqualTo(Verdict.PASSED);
    Result result = sweep(flawed).run();
    assertThat(result.text()).contains("VIOLATED", "then crash after truncate count");
    assertThat(Replay.strict(flawed, result.trace()).hash()).isEqualTo(result.hash());
  }

  @Test
  void aSweepThatIsEmptyOrCutShortIsNoPass() {
    assertThat(sweep(COUNTER).nodes(List.of("bystander")).run().verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    AtomicInteger asked = new AtomicInteger();
    assertThat(sweep(COUNTER).stopWhen(() -> asked.incrementAndGet() > 40).run().verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    assertThatThrownBy(() -> sweep(COUNTER).nodes(List.of("countr")).run())
        .hasMessageContaining("did you mean counter");
  }

  @Test
  void aSystemThatDoesNotRepeatIsAnError() {
    AtomicInteger launches = new AtomicInteger();
    SystemDefinition fickle =
        world -> {
          world.preset("requests", Integer.toString(launches.incrementAndGet() % 2));
          counter(world);
        };
    assertThat(sweep(Subject.of("fickle", fickle)).run().verdict()).isEqualTo(Verdict.ERROR);
  }
}
