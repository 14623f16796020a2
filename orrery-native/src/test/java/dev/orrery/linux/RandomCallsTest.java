package dev.orrery.linux;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.util.input.Durations;
import dev.orrery.run.ScenarioRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Fuzzes what Orrery reads from a native program: the arguments of its system calls, the files that
 * it runs, and the list of its mappings. A call may succeed, fail, or be refused as not supported.
 */
class RandomCallsTest {
  private static final String BINARY = Path.of("target/random_calls").toAbsolutePath().toString();
  private static final Pattern CALL = Pattern.compile("\\d+ \\w+( -?\\d+){6}");
  private static final int CALLS_IN_A_RUN = 500;

  private final Map<String, String> crashes = new TreeMap<>();
  private long calls;
  private long succeeded;

  @BeforeAll
  static void compile() {
    Guests.need("gcc");
    Guests.real("gcc", "-w", "-o", BINARY, Guests.source("random_calls.c").toString());
  }

  @Test
  void survivesSeededCalls() {
    fuzz(1, runs -> runs < 40);
  }

  /** Takes the properties {@code orrery.time} and {@code orrery.seed}. */
  @Tag("long")
  @Test
  void survivesTenMinutes() {
    String given = System.getProperty("orrery.seed");
    long end =
        System.nanoTime() + Durations.parse(System.getProperty("orrery.time", "10m")).toNanos();
    fuzz(given == null ? Seeds.fresh() : Seeds.parse(given), _ -> System.nanoTime() - end < 0);
    System.out.printf("%,d random system calls, of which %,d succeeded%n", calls, succeeded);
  }

  private void fuzz(long firstSeed, LongPredicate goOn) {
    for (long runs = 0; goOn.test(runs); runs++) {
      run(firstSeed + runs);
    }
    assertThat(crashes.values())
        .withFailMessage("%s", String.join("\n\n", crashes.values()))
        .isEmpty();
    assertThat(succeeded).isBetween(calls / 20, calls / 2);
  }

  private void run(long seed) {
    List<NodeRef<Host>> hosts = new ArrayList<>();
    Program program =
        Program.executable(BINARY, Long.toUnsignedString(seed), "" + CALLS_IN_A_RUN)
            .folder("/data");
    Result result =
        ScenarioRun.run(
            Subject.of(
                "random calls",
                world -> {
                  hosts.add(world.host("random-calls", program));
                  world.script().startAll();
                  world.script().runFor(ofSeconds(20));
                  world.script().expect("the script ends", true);
                }));
    List<String> output =
        hosts.getLast().state().output().stream().filter(CALL.asMatchPredicate()).toList();
    calls += output.size();
    String[] last = output.getLast().split(" ", 3);
    succeeded += Long.parseLong(last[0]);
    // The program may have set a timer to send it a fatal signal.
    boolean signalled =
        result.verdict() == Verdict.INCONCLUSIVE && hosts.getLast().exitStatus().orElse(0) > 128;
    if (result.verdict() != Verdict.PASSED
        && !signalled
        && !result.reason().contains("is not supported")) {
      crashes.putIfAbsent(
          last[1] + result.reason().replaceAll("-?\\d+", ""),
          "seed %s, after %s: %s".formatted(Seeds.format(seed), output.getLast(), result.reason()));
    }
  }
}
