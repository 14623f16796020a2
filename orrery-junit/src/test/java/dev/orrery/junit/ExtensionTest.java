package dev.orrery.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.World;
import dev.orrery.internal.util.input.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

class ExtensionTest {
  private static final String PINNED = "target/pinned-by-extension-test";
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static volatile int limit;

  @TempDir Path out;

  static final class Counter implements Node<String> {
    int count;

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  /** Run by the tests below, and not by the build. */
  static final class Samples {
    private static void counter(World world) {
      CALLS.incrementAndGet();
      var node = world.node("n", Counter::new);
      world
          .action("add", node, (counter, context) -> counter.count++)
          .when(counter -> counter.count < limit);
      world.always("below three", () -> node.state().count < 3);
    }

    @Simulate(runs = 20)
    void searched(World world) {
      counter(world);
    }

    /** Has steps that the failure does not need. */
    private static void padded(World world) {
      counter(world);
      for (int i = 0; i < 5; i++) {
        world.action(
            "idle " + i,
            world.node("other-" + i, Counter::new),
            (counter, context) -> counter.count++);
      }
    }

    @Simulate(runs = 20, seed = "2a")
    void shrunk(World world) {
      padded(world);
    }

    @Simulate(runs = 20, seed = "2a", shrink = "off")
    void unshrunk(World world) {
      padded(world);
    }

    @Simulate(runs = 20, seed = "2a", shrink = "soon")
    void vague(World world) {
      padded(world);
    }

    @Explore
    void explored(World world) {
      counter(world);
    }

    @Pinned(PINNED)
    void pinned(World world) {
      counter(world);
    }

    @Simulate(runs = 5)
    void empty(World world) {
      world.node("n", Counter::new);
    }

    @Scenario(transcript = "target/transcript-of-extension-test.txt")
    void scripted(World world) {
      var node = world.node("n", Counter::new);
      world.script().startAll();
      world.script().call(node, "set", (counter, context) -> counter.count = limit);
    }
  }

  private TestExecutionResult run(String method, String... properties) {
    var engine =
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectMethod(Samples.class, method, World.class))
            .configurationParameter("orrery.out", out.toString());
    Words.settings(List.of(properties))
        .forEach((key, value) -> engine.configurationParameter("orrery." + key, value));
    return engine
        .execute()
        .testEvents()
        .finished()
        .list()
        .get(0)
        .getRequiredPayload(TestExecutionResult.class);
  }

  private static void assertGreen(TestExecutionResult result) {
    assertThat(result.getStatus())
        .as(result.toString())
        .isEqualTo(TestExecutionResult.Status.SUCCESSFUL);
  }

  @Test
  void aViolationFailsTheTestAndCanBeReplayedAndPinned() throws IOException {
    limit = 5;
    Throwable failure = run("searched", "seed=2a").getThrowable().orElseThrow();
    Path trace = out.resolve(Words.fileName("ExtensionTest$Samples")).resolve("searched.jsonl");
    assertThat(failure)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "VIOLATED  below three", "seed 0000002a", "-Dorrery.replay=" + trace);
    Path report = trace.resolveSibling("searched.html");
    assertThat(failure).hasMessageContaining("report  " + report);
    assertThat(Files.readString(report)).contains("violated: below three", "-Dorrery.replay=");
    assertThat(run("searched", "replay=" + trace).getThrowable().orElseThrow())
        .hasMessageContaining("violated again at step 3");
    assertThat(run("empty", "replay=" + trace).getStatus())
        .isEqualTo(TestExecutionResult.Status.ABORTED);

    Files.copy(
        trace,
        Files.createDirectories(Path.of(PINNED)).resolve("bug.jsonl"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThat(run("pinned").getThrowable().orElseThrow()).isInstanceOf(AssertionError.class);
    limit = 2;
    assertGreen(run("pinned"));
  }

  @Test
  void propertiesOverrideTheAnnotation() {
    limit = 2;
    CALLS.set(0);
    assertGreen(run("searched"));
    Path tests = out.resolve(Words.fileName("ExtensionTest$Samples"));
    assertThat(tests.resolve("searched.html")).content(UTF_8).contains("<title>passed: ");
    assertThat(CALLS.getAndSet(0)).isBetween(20, 25);
    assertGreen(run("searched", "runs=300"));
    assertThat(CALLS.get()).isBetween(300, 310);
    assertThat(run("searched", "time=soon").getThrowable().orElseThrow())
        .hasMessageContaining("'soon' is not a duration");
  }

  @Test
  void shrinkingCanBeBoundedOrTurnedOff() {
    limit = 5;
    assertThat(failureOf("shrunk")).contains("shrunk from").doesNotContain("does idle");
    assertThat(failureOf("unshrunk")).contains("does idle").doesNotContain("shrunk from");

    assertThat(failureOf("unshrunk", "shrink=1m"))
        .contains("shrunk from")
        .doesNotContain("does idle");
    assertThat(failureOf("vague")).contains("'soon' is not a duration");
  }

  private String failureOf(String method, String... properties) {
    return run(method, properties).getThrowable().orElseThrow().getMessage();
  }

  @Test
  void anExhaustiveSearchIsATestToo() {
    limit = 2;
    assertGreen(run("explored"));
    limit = 3;
    assertThat(run("explored").getThrowable().orElseThrow())
        .hasMessageContainingAll("VIOLATED  below three", "-Dorrery.replay=");
  }

  @Test
  void anInconclusiveSearchIsNotGreen() {
    assertThat(run("empty").getThrowable().orElseThrow()).hasMessageContaining("INCONCLUSIVE");
  }

  @Test
  void oneFlagRegeneratesATranscript() {
    limit = 1;
    assertGreen(run("scripted", "update="));
    assertGreen(run("scripted"));
    limit = 2;
    assertThat(run("scripted").getThrowable().orElseThrow())
        .hasMessageContainingAll("+ count: 0 -> 2", "-Dorrery.update");
  }

  @Test
  void aReplayThatNoTestTakesFailsTheRun() {
    limit = 5;
    run("searched", "seed=2a");
    Path trace = out.resolve(Words.fileName("ExtensionTest$Samples")).resolve("searched.jsonl");
    EngineTestKit.engine("junit-jupiter")
        .selectors(selectMethod(Samples.class, "empty", World.class))
        .configurationParameter("orrery.replay", trace.toString())
        .execute()
        .containerEvents()
        .assertStatistics(containers -> containers.failed(1));
  }
}
