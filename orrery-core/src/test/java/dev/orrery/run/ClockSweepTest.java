package dev.orrery.run;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClockSweepTest {
  /** Reads its wall clock once a second, three times, and twice in a row at the last. */
  private static final class Stamper implements Node<String> {
    final List<Long> stamps = new ArrayList<>();

    @Override
    public void onStart(Context<String> context) {
      onTimer(context, "");
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}

    @Override
    public void onTimer(Context<String> context, String timer) {
      stamps.add(context.wallClock().toEpochMilli());
      if (stamps.size() < 3) {
        context.setTimer("tick", ofSeconds(1));
      } else {
        stamps.add(context.wallClock().toEpochMilli());
      }
    }

    boolean rises(int from) {
      return stamps.size() <= from + 1 || stamps.get(from) <= stamps.get(from + 1);
    }
  }

  /** Holds a lease from its start, and lets go after 8 s by its monotonic clock. */
  private static final class Holder implements Node<String> {
    boolean holds;

    @Override
    public void onStart(Context<String> context) {
      holds = true;
      context.setTimer("let go", ofSeconds(8));
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}

    @Override
    public void onTimer(Context<String> context, String timer) {
      holds = false;
    }
  }

  private static Subject stamps(int pair, boolean scripted, Fault... allowed) {
    return Subject.of(
        "stamps",
        world -> {
          var node = world.node("stamper", Stamper::new);
          world.allow(allowed);
          world.always("stamps rise", () -> node.state().rises(pair));
          if (scripted) {
            world.script().startAll();
            world.script().runFor(ofSeconds(5));
          }
        });
  }

  private static Subject lease(Fault... allowed) {
    return Subject.of(
        "lease",
        world -> {
          var holder = world.node("holder", Holder::new);
          world.allow(allowed);
          world.always(
              "let go within 10 s",
              () -> holder.state().holds || world.now().compareTo(ofSeconds(10)) <= 0);
        });
  }

  private static Result sweep(Subject subject) {
    return ClockSweep.of(subject).seed(1).run();
  }

  private static JsonNode margin(Result result, String change) {
    return result
        .figures()
        .path("margins")
        .valueStream()
        .filter(margin -> margin.path("change").asText().equals(change))
        .findFirst()
        .orElseThrow();
  }

  private static void assertReplays(Subject subject, Result result, Path folder)
      throws IOException {
    Path file = folder.resolve("trace.jsonl");
    TraceFile.write(result.trace(), file);
    Result again = Replay.strict(subject, TraceFile.read(file));
    assertThat(again.property()).isEqualTo(result.property());
    assertThat(again.hash()).isEqualTo(result.hash());
  }

  @Test
  void findsTheSmallestStepAndItsPlace(@TempDir Path folder) throws IOException {
    for (boolean scripted : List.of(false, true)) {
      Result result = sweep(stamps(1, scripted));
      assertThat(result.property()).isEqualTo("stamps rise");
      assertThat(result.reason()).contains("steps back by 1.001s before its read 3");
      assertThat(margin(result, "step back").path("holdsNanos").asLong()).isEqualTo(1_000_000_000);
      assertThat(margin(result, "step forward").has("breaks")).isFalse();
      assertReplays(stamps(1, scripted), result, folder);
    }
  }

  @Test
  void stepsBetweenTwoReadsOfOneHandler(@TempDir Path folder) throws IOException {
    for (boolean scripted : List.of(false, true)) {
      Result result = sweep(stamps(2, scripted));
      assertThat(result.reason()).contains("steps back by 1ms before its read 4");
      assertReplays(stamps(2, scripted), result, folder);
    }
  }

  @Test
  void judgesOnlyThePromisedSteps() {
    Result within = sweep(stamps(0, false, Fault.clockStep(ofSeconds(1))));
    assertThat(within.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(within.text()).contains("1.001s", "more than is promised");
    Subject beyond = stamps(0, false, Fault.clockStep(ofMillis(1001)));
    assertThat(sweep(beyond).verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(ClockSweep.of(beyond).tolerating(ofSeconds(1)).run().verdict())
        .isEqualTo(Verdict.PASSED);
  }

  @Test
  void measuresTheDriftThatALeaseTolerates(@TempDir Path folder) throws IOException {
    Result measured = sweep(lease());
    assertThat(measured.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(measured.text()).contains("unread");
    // Eight seconds on a clock that is a fifth slow are ten.
    assertThat(margin(measured, "drift slow").path("holdsPpm").asLong()).isEqualTo(200_000);
    assertThat(margin(measured, "drift fast").has("breaks")).isFalse();

    Subject promising = lease(Fault.clockDrift(0.25));
    Result broken = sweep(promising);
    assertThat(broken.reason()).contains("runs 20.01% slow");
    assertReplays(promising, broken, folder);
  }

  @Test
  void stepsAClockThatOnlyAPropertyReads(@TempDir Path folder) throws IOException {
    Subject watched =
        Subject.of(
            "watched",
            world -> {
              var holder = world.node("holder", Holder::new);
              Instant limit = Instant.parse("2030-01-01T00:00:11Z");
              world.always("on time", () -> !holder.wallClock().isAfter(limit));
            });
    Result result = sweep(watched);
    assertThat(result.reason()).contains("steps forward by 3");
    assertReplays(watched, result, folder);
  }

  @Test
  void theNumberOfWorkersDoesNotMatter() {
    Result one = ClockSweep.of(stamps(1, false)).seed(7).workers(1).run();
    Result three = ClockSweep.of(stamps(1, false)).seed(7).workers(3).run();
    assertThat(three.text()).isEqualTo(one.text());
    assertThat(three.figures().get("sweep")).isEqualTo(one.figures().get("sweep"));
    assertThat(one.figures().at("/sweep/points")).hasSize(4);
  }

  @Test
  void aSweepThatIsCutShortIsNoPass() {
    Result result = ClockSweep.of(stamps(1, false)).stopWhen(() -> true).run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aFailureOnSteadyClocksIsNotBlamedOnAStep() {
    Subject broken =
        Subject.of(
            "broken",
            world -> {
              var node = world.node("stamper", Stamper::new);
              world.always("few", () -> node.state().stamps.size() < 2);
            });
    assertThat(sweep(broken).text()).startsWith("VIOLATED  few").contains("on steady clocks");
  }
}
