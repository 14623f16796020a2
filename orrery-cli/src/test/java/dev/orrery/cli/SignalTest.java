package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Subject;
import dev.orrery.Untracked;
import dev.orrery.World;
import dev.orrery.run.Replay;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A signal at any moment of a search, and a node that ends the JVM, each still leave a verdict. */
@Timeout(300)
class SignalTest {
  private static final String WAITING = "waiting for the signal";

  @TempDir Path folder;

  static final class Counter implements Node<String> {
    int count;

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  /** Systems for a JVM of their own. */
  static final class Systems {
    @Untracked private static final AtomicInteger FAILURES = new AtomicInteger();

    /**
     * It holds up the JVM's nth failing run until a file is there: 2 is the repeat, and 4 is in the
     * shrinking.
     */
    static void stalling(World world) {
      int nth = world.parameter("stall", 0, 0, 9, "");
      String release = world.parameter("until", "", "");
      var node = world.node("n", Counter::new);
      world
          .action("add", node, (counter, context) -> counter.count++)
          .every(Duration.ofMillis(500));
      world.allow(Fault.pause());
      world.always("below three", () -> node.state().count < 3 || stall(nth, release));
    }

    @Untracked
    private static boolean stall(int nth, String release) {
      if (FAILURES.incrementAndGet() == nth) {
        System.err.println(WAITING);
        while (!Files.exists(Path.of(release))) {
          LockSupport.parkNanos(10_000_000);
        }
      }
      return false;
    }

    /** It holds up the first run that begins after a trace has been saved. */
    static void stallingOnceSaved(World world) {
      Path out = Path.of(world.parameter("out", "", ""));
      if (Files.isDirectory(out) && !TraceFile.in(out).isEmpty()) {
        System.err.println(WAITING);
        while (Files.isDirectory(out)) {
          LockSupport.parkNanos(10_000_000);
        }
      }
      var node = world.node("n", Counter::new);
      world.action("add", node, (counter, context) -> counter.count++);
      world.always("below three", () -> node.state().count < 3);
    }

    static void exiting(World world) {
      var node = world.node("n", Counter::new);
      world.script().startAll();
      world.script().call(node, "quit", (counter, context) -> System.exit(0));
    }

    static void asserting(World world) {
      world.action(
          "add",
          world.node("n", Counter::new),
          (counter, context) -> {
            assert ++counter.count < 0;
          });
    }

    private Systems() {}
  }

  private Process start(String name, String command, String system, String... options)
      throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorrery.hangSeconds=0",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                command,
                Systems.class.getName() + "#" + system,
                "--out",
                folder.resolve(name).toString()));
    words.addAll(List.of(options));
    return new ProcessBuilder(words).redirectOutput(folder.resolve(name + ".txt").toFile()).start();
  }

  /** Starts a search, and sends it SIGTERM once it has printed a line. */
  private Process signalled(String name, String awaited, String... options) throws IOException {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--seed", "1", "--workers", "1", "--set", "until=" + folder.resolve(name + ".go")));
    all.addAll(List.of(options));
    Process search = start(name, "simulate", "stalling", all.toArray(String[]::new));
    assertThat(search.errorReader().lines().anyMatch(line -> line.startsWith(awaited)))
        .as(name)
        .isTrue();
    search.toHandle().destroy();
    return search;
  }

  private void assertKeptItsFinding(String name, Process search) throws Exception {
    assertThat(search.waitFor()).as(name).isEqualTo(ExitStatus.VIOLATED);
    assertThat(Files.readString(folder.resolve(name + ".txt"))).contains("VIOLATED  below three");
    assertTracesReplay(name);
  }

  private void assertTracesReplay(String name) {
    List<Path> traces = TraceFile.in(folder.resolve(name));
    assertThat(traces).as(name).isNotEmpty();
    for (Path file : traces) {
      Subject subject = Subject.of("s", Systems::stalling).with("stall", "0");
      assertThat(Replay.strict(subject, TraceFile.read(file)).property())
          .as("%s", file)
          .isEqualTo("below three");
    }
  }

  @Test
  void whatWasFoundBeforeASignalReplays() throws Exception {
    Map<String, Process> searches = new LinkedHashMap<>();
    // These two are never released, as if each run took an hour.
    searches.put("repeat", signalled("repeat", WAITING, "--set", "stall=2"));
    searches.put(
        "repeat-going", signalled("repeat-going", WAITING, "--set", "stall=2", "--keep-going"));
    searches.put(
        "search-going", signalled("search-going", "found", "--keep-going", "--time", "1h"));
    searches.put("shrink", signalled("shrink", WAITING, "--set", "stall=4"));
    Files.createFile(folder.resolve("shrink.go"));
    searches.put(
        "shrink-going",
        signalled("shrink-going", WAITING, "--set", "stall=4", "--keep-going", "--runs", "1"));
    Files.createFile(folder.resolve("shrink-going.go"));
    Process early = signalled("search", WAITING, "--set", "stall=1");
    Files.createFile(folder.resolve("search.go"));
    searches.put("search", early);
    for (Map.Entry<String, Process> search : searches.entrySet()) {
      assertKeptItsFinding(search.getKey(), search.getValue());
    }
  }

  @Test
  void evenSigkillLeavesATrace() throws Exception {
    Process search =
        start(
            "killed",
            "simulate",
            "stalling",
            "--set",
            "stall=2",
            "--set",
            "until=" + folder.resolve("never"),
            "--workers",
            "1");
    assertThat(search.errorReader().lines().anyMatch(WAITING::equals)).isTrue();
    search.destroyForcibly().waitFor();
    assertTracesReplay("killed");
  }

  @Test
  void anExplorationThatIsKilledOnceItHasFoundSomethingLeavesATrace() throws Exception {
    Process search =
        start(
            "walks",
            "explore",
            "stallingOnceSaved",
            "--walks",
            "9",
            "--set",
            "out=" + folder.resolve("walks"));
    assertThat(search.errorReader().lines().anyMatch(WAITING::equals)).isTrue();
    search.destroyForcibly().waitFor();
    assertThat(TraceFile.in(folder.resolve("walks")))
        .singleElement()
        .satisfies(
            file -> assertThat(TraceFile.read(file).outcome().property()).isEqualTo("below three"));
  }

  @Test
  void aNodeThatCallsSystemExitIsAnErrorThatSaysSo() throws Exception {
    for (String command : List.of("simulate", "scenario")) {
      assertThat(start(command, command, "exiting").waitFor()).isEqualTo(ExitStatus.ERROR);
      assertThat(Files.readString(folder.resolve(command + ".txt")))
          .contains("calls System.exit", "SignalTest.java");
    }
  }

  @Test
  void anAssertIsOnWithoutTheFlag() throws Exception {
    assertThat(start("assert", "simulate", "asserting").waitFor()).isEqualTo(ExitStatus.VIOLATED);
  }

  @Test
  void optionsThatWouldDoNothingAreRefused() {
    for (String options :
        List.of(
            "--run 3",
            "--seed 1 --run 3 --runs 5",
            "--seed 1 --run 3 --keep-going",
            "--crash-sweep --no-second-crash --recovery-points 2")) {
      PrintWriter ignored = new PrintWriter(new StringWriter());
      assertThat(Main.run(ignored, ignored, ("simulate wal " + options).split(" ")))
          .as(options)
          .isEqualTo(ExitStatus.BAD_INPUT);
    }
  }
}
