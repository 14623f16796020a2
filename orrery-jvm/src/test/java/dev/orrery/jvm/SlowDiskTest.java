package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.publish;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Steps;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.tracefile.TraceFile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A disk takes time, in which a host's other threads run and faults begin. */
@InHostJvm
class SlowDiskTest {
  private static final String HEALTHY = "a server that says it is healthy has just stored a record";

  private static FileChannel openLog() throws IOException {
    return FileChannel.open(Path.of("log"), CREATE, APPEND);
  }

  private static void inBackground(Program.Main work) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                work.run();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            });
  }

  /** A server whose health check, unless it is fixed, only asks whether the writer is alive. */
  private static void serve(boolean fixed) throws Exception {
    AtomicInteger beatsSinceRecord = new AtomicInteger();
    inBackground(
        () -> {
          try (FileChannel log = openLog()) {
            while (true) {
              log.write(ByteBuffer.allocate(10));
              log.force(false);
              beatsSinceRecord.set(0);
              Thread.sleep(200);
            }
          }
        });
    while (true) {
      Thread.sleep(200);
      int beats = beatsSinceRecord.incrementAndGet();
      boolean saysHealthy = !fixed || beats < 5;
      ThisHost.get().always(HEALTHY, !saysHealthy || beats < 10);
    }
  }

  private static SystemDefinition server(boolean fixed, Fault... faults) {
    return world -> {
      world.host("server", () -> serve(fixed));
      world.allow(faults);
      world.phases(ofSeconds(20), ofSeconds(1));
    };
  }

  @Test
  void aHealthCheckThatIgnoresTheDiskIsFoundShrunkAndReplayed(@TempDir Path folder)
      throws IOException {
    SystemDefinition buggy = server(false, Fault.pause(), Fault.restart(), Fault.slowDisk());
    Result result = Runs.breaks(buggy, 100);
    assertThat(result.property()).isEqualTo(HEALTHY);
    assertThat(result.trace().entries().stream().map(Entry::step).filter(Steps::isFault))
        .singleElement()
        .isInstanceOf(Step.SlowDisk.class);
    assertThat(result.text()).containsPattern("server +disk takes .* for each sync");
    Path file = folder.resolve("slow.jsonl");
    TraceFile.write(result.trace(), file);
    assertThat(Replay.strict(Subject.of("test", buggy), TraceFile.read(file)).property())
        .isEqualTo(HEALTHY);

    Runs.passes(server(true, Fault.pause(), Fault.restart(), Fault.slowDisk()), 100);
    Runs.passes(server(false, Fault.pause(), Fault.restart(), Fault.powerLoss()), 100);
  }

  @Test
  void noCallOutlastsTheFault() {
    Runs.passes(server(false, Fault.slowDisk().atMost(1).lasting(ofMillis(1), ofSeconds(1))), 50);
  }

  private static void writeInEveryWay() throws Exception {
    try (FileChannel log = openLog();
        FileOutputStream stream = new FileOutputStream("stream")) {
      log.write(ByteBuffer.allocate(1));
      log.write(ByteBuffer.allocate(1), 0);
      log.write(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(1)});
      stream.write(1);
      System.out.println("written");
      log.force(true);
      stream.getFD().sync();
      Files.write(Path.of("synchronous"), new byte[1], CREATE, StandardOpenOption.DSYNC);
      System.out.println("synced");
    }
  }

  @Test
  void aScriptSlowsWritesAndSyncsOrSyncsAlone() {
    Runs.plays(
        world -> {
          NodeRef<Host> all = world.host("all", SlowDiskTest::writeInEveryWay);
          NodeRef<Host> syncs = world.host("syncs", SlowDiskTest::writeInEveryWay);
          Script script = world.script();
          script.slowDisk(all, ofSeconds(10));
          script.slowSyncs(syncs, ofSeconds(10));
          script.startAll();
          script.runFor(ofSeconds(29));
          script.expect("before three syncs", List.of("written"), syncs.state().output());
          script.runFor(ofSeconds(10));
          script.expect("after them", List.of("written", "synced"), syncs.state().output());
          script.expect("before four writes", List.of(), all.state().output());
          script.runFor(ofSeconds(2));
          script.expect("after those", List.of("written"), all.state().output());
          script.pause(all);
          script.speedUpDisk(all);
          script.runFor(ofSeconds(1));
          script.expect("while paused", List.of("written"), all.state().output());
          script.resume(all);
          script.runFor(ofSeconds(1));
          script.expect("once resumed", List.of("written", "synced"), all.state().output());
        });
  }

  @Test
  void aPauseBeginsInTheMiddleOfASync() {
    Program.Main main =
        () -> {
          try (FileChannel log = openLog()) {
            while (true) {
              log.write(ByteBuffer.allocate(10));
              long began = System.nanoTime();
              log.force(false);
              ThisHost.get().always("a sync is quick", System.nanoTime() - began < 1_000_000_000);
              Thread.sleep(500);
            }
          }
        };
    SystemDefinition system =
        world -> {
          world.host("a", main);
          world.allow(Fault.pause());
        };
    List<Entry> steps = Runs.breaks(system, 50).trace().entries();
    assertThat(
            steps.stream()
                .takeWhile(entry -> !(entry.step() instanceof Step.Pause))
                .flatMap(entry -> entry.threads().stream())
                .toList()
                .getLast()
                .state())
        .isEqualTo("waits for input or output");
    Runs.passes(world -> world.host("a", main), 20);
  }

  /** Group commit. The bug is to read how much has been written after the sync, and not before. */
  private static void commitInGroups(boolean fixed) throws Exception {
    FileChannel log = openLog();
    inBackground(
        () -> {
          while (true) {
            log.write(ByteBuffer.allocate(1));
            Thread.sleep(50);
          }
        });
    while (true) {
      Thread.sleep(500);
      long before = log.size();
      log.force(true);
      publish("durable", fixed ? before : log.size());
    }
  }

  private static SystemDefinition groupCommit(boolean fixed) {
    return world -> {
      NodeRef<Host> host =
          world.host(
              "a",
              Program.of(() -> commitInGroups(fixed)).with(Program.Option.JOURNALING_FILE_SYSTEM));
      Script script = world.script();
      script.slowSyncs(host, ofMillis(200));
      script.start(host);
      script.runFor(ofSeconds(1));
      long durable = host.state().value("durable", long.class).orElseThrow();
      script.powerLoss(host);
      script.expect("what was called durable is there", host.disk().read("log").length >= durable);
    };
  }

  @Test
  void whatIsWrittenDuringASyncIsNotSynced() {
    assertThat(ScenarioRun.run(Subject.of("test", groupCommit(false))).verdict())
        .isEqualTo(Verdict.VIOLATED);
    Runs.plays(groupCommit(true));
  }
}
