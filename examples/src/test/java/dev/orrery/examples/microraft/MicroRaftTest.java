package dev.orrery.examples.microraft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What general faults find. */
class MicroRaftTest {
  private static final Subject RELEASED = Subject.of("microraft", new MicroRaft());
  private static final Subject PATCHED = RELEASED.with("patch", "all");

  /** Replays a trace and prints its hash, in a JVM of its own. */
  static final class Replayer {
    private Replayer() {}

    public static void main(String[] args) {
      System.out.print(Replay.strict(RELEASED, TraceFile.read(Path.of(args[0]))).hash());
    }
  }

  @Test
  void aBugOfAnOldReleaseShrinksReplaysAndIsGoneInTheNewOne(@TempDir Path folder) throws Exception {
    // With the patch, what is found cannot be a bug that both releases have.
    Result found = Simulation.of(PATCHED.with("version", "0.7")).seed(3).runs(1000).run();
    assertThat(found.verdict()).as(found.text()).isEqualTo(Verdict.VIOLATED);
    JsonNode plan = found.trace().header().plan();
    assertThat(plan.path("strikes").size() + plan.path("spells").size()).isBetween(1, 6);

    Result fixed = Replay.plan(RELEASED.with("version", "0.9"), found.trace());
    assertThat(fixed.verdict()).as(fixed.text()).isEqualTo(Verdict.PASSED);

    Path file = folder.resolve("trace.jsonl");
    TraceFile.write(found.trace(), file);
    assertThat(hashInNewJvm(file)).isEqualTo(found.hash());
  }

  @Test
  void theNewestReleasePassesOncePatched() {
    Result result = Simulation.of(PATCHED).seed(1).runs(200).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @Test
  @Tag("long")
  void theNewestReleasePassesALongCampaignOncePatched() {
    Result result = Simulation.of(PATCHED).seed(1).runs(20_000).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @Test
  @Tag("long")
  void everySeedBreaksTheOldRelease() {
    for (long seed = 1; seed <= 10; seed++) {
      Result result =
          Simulation.of(RELEASED.with("version", "0.7"))
              .seed(seed)
              .runs(1000)
              .withoutShrinking()
              .run();
      assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.VIOLATED);
    }
  }

  @Test
  @Tag("long")
  void aLearnerGivesAStaleReadInTheOldestRelease() {
    Subject subject = RELEASED.with("learners", "1").with("properties", "safety");
    Result found =
        Simulation.of(subject.with("version", "0.5")).seed(1).runs(20_000).withoutShrinking().run();
    assertThat(found.property()).as(found.text()).isEqualTo(RaftProperties.LINEARIZABLE);

    Result fixed = Replay.plan(subject.with("version", "0.7"), found.trace());
    assertThat(fixed.verdict()).as(fixed.text()).isEqualTo(Verdict.PASSED);
  }

  private static String hashInNewJvm(Path trace) throws Exception {
    String java = ProcessHandle.current().info().command().orElseThrow();
    Process process =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-Duser.language=tr",
                "-cp",
                System.getProperty("java.class.path"),
                Replayer.class.getName(),
                trace.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
