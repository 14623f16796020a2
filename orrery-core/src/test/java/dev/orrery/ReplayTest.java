package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.result.JavaExport;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  private static final String NAME = "dev.orrery.Systems#lease";
  private static final Subject LEASE = Subject.of(NAME, Systems::lease);
  private static final Subject FIXED = LEASE.with("clock", "monotonic");

  private final Result found = Simulation.of(LEASE).seed(1).run();

  @TempDir Path directory;

  @Test
  void strictReplayIsViolatedAgainWithTheSameHash() throws IOException {
    Path file = directory.resolve("a/b.jsonl");
    TraceFile.write(found.trace(), file);
    assertThat(TraceFile.read(file))
        .usingRecursiveComparison()
        .ignoringFields("header.plan")
        .isEqualTo(found.trace());
    Result again = Replay.strict(LEASE, TraceFile.read(file));
    assertBreaks(again, "one holder");
    assertThat(again.hash()).isEqualTo(found.hash());
    assertThat(again.text()).contains("violated again at step 7");
    assertBreaks(Replay.plan(LEASE, TraceFile.read(file)), "one holder");
  }

  @Test
  void strictReplayOfAFixIsBlockedAndSaysWhy() {
    Result result = Replay.strict(FIXED, found.trace());
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason())
        .matches(
            "blocked at step [67] \\(deliver server -> client-. Granted\\[]\\): message #1 .* is"
                + " not in flight");
  }

  @Test
  void aPinnedTraceFailsUntilTheBugIsFixed() {
    assertBreaks(Replay.lenient(LEASE, found.trace()), "one holder");
    Result fixed = Replay.lenient(FIXED, found.trace());
    assertPasses(fixed);
    assertThat(fixed.reason()).contains("diverged from the trace at step");
  }

  @Test
  void aFixThatAddsATimerIsNotJudgedAsIfTheTimerNeverFired() {
    SystemDefinition system =
        world -> {
          boolean fixed = world.option("fixed", "", "no", "yes").equals("yes");
          var node = world.node("n", Systems.Probe::new);
          world
              .action(
                  "begin",
                  node,
                  (probe, context) -> {
                    context.setTimer("deadline", ofSeconds(2));
                    if (fixed) {
                      context.setTimer("renew", ofSeconds(1));
                    }
                  })
              .atMost(1);
          world.always("renewed first", () -> node.state().seen.indexOf("timer deadline") != 0);
        };
    Subject subject = Subject.of("s", system);
    Trace trace = Simulation.of(subject).seed(1).run().trace();
    assertThat(Replay.strict(subject.with("fixed", "yes"), trace).reason())
        .contains("the timer renew of n comes first");
    assertPasses(Replay.lenient(subject.with("fixed", "yes"), trace));
  }

  @Test
  void anExportedCounterexampleCompilesFailsAlikeAndPassesOnceFixed() throws Exception {
    Subject safety = compiled(found.trace(), "a.b.Safety");
    Result same = ScenarioRun.run(safety);
    assertBreaks(same, "one holder");
    assertThat(same.hash()).isEqualTo(found.hash());
    assertPasses(ScenarioRun.run(safety.with("clock", "monotonic")));

    Result stuck =
        Simulation.of(Subject.of("dev.orrery.Systems#gossip", Systems::gossip)).seed(1).run();
    Subject liveness = compiled(stuck.trace(), "Liveness");
    assertBreaks(ScenarioRun.run(liveness), "all agree");
    assertPasses(ScenarioRun.run(liveness.with("retries", "yes")));
  }

  @Test
  void aLongTraceWithAwkwardTextStillExports() throws Exception {
    Subject awkward = Subject.of("dev.orrery.ReplayTest#awkward", ReplayTest::awkward);
    Result lengthy = Simulation.of(awkward).seed(1).withoutShrinking().run();
    assertThat(lengthy.figure("steps")).isEqualTo(700);
    assertThat(ScenarioRun.run(compiled(lengthy.trace(), "Awkward")).hash())
        .isEqualTo(lengthy.hash());
  }

  static void awkward(World world) {
    String text = "\"*/\\u000a\n\u00e9\0";
    var node =
        world.node(
            text,
            () ->
                new Systems.Probe() {
                  @Override
                  public void onStart(Context<String> context) {
                    context.send(context.self(), text);
                  }

                  @Override
                  public void onMessage(Context<String> context, NodeId from, String message) {
                    seen.add(message);
                    onStart(context);
                  }
                });
    world.always(text, () -> node.state().seen.size() < 700);
  }

  private Subject compiled(Trace trace, String className) throws Exception {
    Path source = directory.resolve(className.substring(className.lastIndexOf('.') + 1) + ".java");
    Files.writeString(source, JavaExport.source(trace, className));
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-d", directory.toString(), source.toString());
    assertThat(status).isZero();
    try (var loader =
        new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
      return Subject.of(
          className, (SystemDefinition) loader.loadClass(className).getConstructor().newInstance());
    }
  }
}
