package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.publish;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Addresses;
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
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.ClockSweep;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Replay;
import dev.orrery.trace.Trace;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts' files lie on the same disk as nodes', and meet the same faults. */
@InHostJvm
class DiskTest {
  private static void replace(String content, boolean syncFile, boolean syncDirectory)
      throws IOException {
    try (FileOutputStream out = new FileOutputStream("next")) {
      out.write(content.getBytes(UTF_8));
      if (syncFile) {
        out.getFD().sync();
      }
    }
    Files.move(Path.of("next"), Path.of("state"), StandardCopyOption.ATOMIC_MOVE);
    if (syncDirectory) {
      try (FileChannel directory = FileChannel.open(Path.of("/"))) {
        directory.force(true);
      }
    }
  }

  private static SystemDefinition counter(Fault fault, boolean syncFile, boolean syncDirectory) {
    return world -> {
      NodeRef<Host> host =
          world.host(
              "a",
              () -> {
                Path state = Path.of("state");
                int count = Files.exists(state) ? Integer.parseInt(Files.readString(state)) : 0;
                while (true) {
                  publish("count", count);
                  Thread.sleep(1_000);
                  replace(Integer.toString(++count), syncFile, syncDirectory);
                }
              });
      IntSupplier count = () -> host.state().value("count", int.class).orElse(Integer.MAX_VALUE);
      Supplier<Integer> highest =
          world.remember(
              0, most -> Math.max(most, host.state().value("count", int.class).orElse(0)));
      world.allow(fault);
      world.always("the count never falls", () -> count.getAsInt() >= highest.get());
    };
  }

  @Test
  void aCrashKeepsEveryWriteAndAPowerLossOnlyWhatWasSynced() {
    Runs.passes(counter(Fault.restart(), false, false), 200);
    Runs.passes(counter(Fault.powerLoss(), true, true), 200);
    assertThat(Runs.finds(counter(Fault.powerLoss(), true, false), 200).property())
        .isEqualTo("the count never falls");
    assertThat(Runs.finds(counter(Fault.powerLoss(), false, true), 200).reason())
        .contains("NumberFormatException");
  }

  @Test
  void aFailingRunsDiskCanBeDumpedButNotOverOtherFiles(@TempDir Path real) {
    SystemDefinition system = counter(Fault.powerLoss(), false, true);
    Trace trace = Runs.finds(system, 200).trace();
    Result again = Replay.dumpingDisks(Subject.of("test", system), trace, real);
    assertThat(again.reason()).contains("NumberFormatException");
    assertThat(real.resolve("a/state")).content().doesNotContainPattern("[0-9]");
    assertThatThrownBy(() -> Replay.dumpingDisks(Subject.of("test", system), trace, real))
        .hasMessageContaining("is not an empty folder");
  }

  @Test
  void aSweepTriesEveryCrashPointOfAHost() {
    Function<Boolean, Result> sweep =
        syncDirectory -> {
          SystemDefinition system =
              world -> {
                counter(Fault.powerLoss(), true, syncDirectory).define(world);
                world.phases(ofSeconds(3), ofSeconds(1));
              };
          return CrashSweep.of(Subject.of("test", system))
              .seed(1)
              .workers(1)
              .withoutSecondCrash()
              .withoutShrinking()
              .run();
        };
    assertThat(sweep.apply(true).verdict()).isEqualTo(Verdict.PASSED);
    assertThat(sweep.apply(false).property()).isEqualTo("the count never falls");
  }

  @Test
  void aClockSweepStepsBetweenAHostsReads() {
    SystemDefinition system =
        world -> {
          NodeRef<Host> host =
              world.host(
                  "a",
                  () -> {
                    long first = System.currentTimeMillis();
                    Thread.sleep(1_000);
                    publish("ordered", System.currentTimeMillis() >= first);
                  });
          world.always(
              "time goes on", () -> host.state().value("ordered", boolean.class).orElse(true));
        };
    Result result = ClockSweep.of(Subject.of("stamps", system)).seed(1).run();
    assertThat(result.reason()).as(result.text()).contains("steps back by 1");
  }

  @Test
  void diskFaultsComeAsIoExceptions() {
    assertThat(Runs.finds(counter(Fault.diskFull(), true, true), 50).reason())
        .contains("No space left on device");
    assertThat(Runs.finds(counter(Fault.syncFailure(), true, false), 50).reason())
        .contains("SyncFailedException");
    assertThat(Runs.finds(counter(Fault.diskError(), true, true), 50).reason())
        .contains("Input/output error");
  }

  @Test
  void aJournalMakesTheNameOfASyncedFileDurable() {
    Program plain =
        Program.of(
            () -> Files.write(Path.of("log"), new byte[1], CREATE, WRITE, StandardOpenOption.SYNC));
    Runs.plays(
        world -> {
          NodeRef<Host> posix = world.host("posix", plain);
          NodeRef<Host> ext4 =
              world.host("ext4", plain.with(Program.Option.JOURNALING_FILE_SYSTEM));
          Script script = world.script();
          script.startAll();
          script.runFor(ofSeconds(1));
          script.powerLoss(Addresses.of(posix, ext4));
          script.expect(
              "survivors",
              List.of(false, true),
              List.of(posix.disk().exists("log"), ext4.disk().exists("log")));
        });
  }

  @Test
  void mappedMemoryOutlivesACrashButOnlyAForceAPowerLoss() {
    Program.Main main =
        () -> {
          try (FileChannel file = FileChannel.open(Path.of("map"), CREATE, READ, WRITE)) {
            file.map(FileChannel.MapMode.READ_WRITE, 0, 2).put((byte) 1).position(1);
            file.force(true);
            file.map(FileChannel.MapMode.READ_WRITE, 0, 2).put(1, (byte) 2);
          }
          Runs.idle();
        };
    Runs.plays(
        world -> {
          NodeRef<Host> host =
              world.host("a", Program.of(main).with(Program.Option.JOURNALING_FILE_SYSTEM));
          Script script = world.script();
          script.start(host);
          script.runFor(ofSeconds(1));
          script.crash(host);
          assertThat(host.disk().read("map")).containsExactly(1, 2);
          script.powerLoss(host);
          assertThat(host.disk().read("map")).containsExactly(1, 0);
        });
  }

  @Test
  void aRealFolderIsCopiedInAndOutlivesAPowerLoss(@TempDir Path real) throws IOException {
    Files.writeString(Files.createDirectories(real.resolve("conf")).resolve("app.cfg"), "size=3");
    Program program =
        Program.of(() -> System.out.println(Files.readString(Path.of("/etc/app/conf/app.cfg"))))
            .copying(real, "/etc/app");
    Runs.plays(
        world -> {
          NodeRef<Host> host = world.host("a", program);
          Script script = world.script();
          script.start(host);
          script.powerLoss(host);
          script.start(host);
          script.expect("output", List.of("size=3", "size=3"), host.state().output());
        });
  }

  @Test
  void aMappedPageBeyondTheEndOfItsFileIsAFault() {
    Program.Main main =
        () -> {
          try (FileChannel file = FileChannel.open(Path.of("map"), CREATE, READ, WRITE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
            file.truncate(1);
            assertThat(buffer.get(4095)).isZero();
            assertThatThrownBy(() -> buffer.putInt(4096, 1)).isInstanceOf(InternalError.class);
            assertThatThrownBy(() -> buffer.get(4090, new byte[100]))
                .isInstanceOf(InternalError.class);
            assertThatThrownBy(() -> ByteBuffer.allocate(8192).put(buffer))
                .isInstanceOf(InternalError.class);
          }
        };
    Runs.passes(world -> world.host("a", main), 1);
  }

  private static SystemDefinition newestSegment(boolean sorts) {
    return world ->
        world.host(
            "a",
            () -> {
              for (int i = 1; i <= 3; i++) {
                Files.createFile(Path.of("/tmp/segment-" + i));
              }
              String[] names = new File("/tmp").list();
              if (sorts) {
                Arrays.sort(names);
              }
              ThisHost.get().always("the newest is last", names[2].equals("segment-3"));
            });
  }

  @Test
  void aListingHasNoOrder() {
    assertThat(Runs.finds(newestSegment(false), 20).property()).isEqualTo("the newest is last");
    Runs.passes(newestSegment(true), 20);
  }

  private static void writeToAFullDisk() throws Exception {
    try (FileChannel log = FileChannel.open(Path.of("log"), CREATE, WRITE);
        FileOutputStream stream = new FileOutputStream("stream")) {
      var _ = ThisHost.get().receive(String.class);
      int count = log.write(ByteBuffer.allocate(1 << 20));
      assertThat(log.position()).isEqualTo(count).isPositive().isLessThan(1 << 20);
      assertThatThrownBy(() -> stream.write(new byte[1 << 20]))
          .hasMessage("No space left on device");
      publish(
          "free",
          new File("/").getUsableSpace() + Files.getFileStore(Path.of("log")).getUsableSpace());
    }
  }

  @Test
  void aFullDiskShowsAsFullAndCutsAWriteShort() {
    Runs.plays(
        world -> {
          NodeRef<Host> host = world.host("a", DiskTest::writeToAFullDisk);
          Script script = world.script();
          script.start(host);
          script.runFor(ofSeconds(1));
          script.fillDisk(host);
          script.call(host, "go", (self, _) -> self.tell("go"));
          script.runFor(ofSeconds(1));
          script.expect("no room", host.state().has("free", 0L));
        });
  }

  @Test
  void aPowerLossSparesWhatIsOldAndSaysWhatItTakes() {
    Program.Main main =
        () -> {
          Files.writeString(Path.of("/data/log"), "old");
          Thread.sleep(40_000);
          Files.writeString(Path.of("/data/log"), "new", StandardOpenOption.APPEND);
          Files.move(Path.of("/data/log"), Path.of("/data/done"));
        };
    Result result =
        Runs.plays(
            world -> {
              NodeRef<Host> host = world.host("a", Program.of(main).folder("/data"));
              Script script = world.script();
              script.start(host);
              script.runFor(ofSeconds(41));
              script.powerLoss(host);
              assertThat(host.disk().read("data/log")).asString(UTF_8).isEqualTo("old");
            });
    assertThat(result.trace().entries().getLast().notes())
        .containsExactly("the disk discards: rename data/log to data/done; bytes 3-5 of data/done");
  }

  @Test
  void aDumpedLinkStaysOnItsDisk(@TempDir Path real) {
    SystemDefinition system =
        world ->
            world.host(
                "a",
                () -> {
                  Files.createSymbolicLink(
                      Path.of("/tmp/link"), Files.writeString(Path.of("/file"), "text"));
                  ThisHost.get().always("it goes on", false);
                });
    var _ = Replay.dumpingDisks(Subject.of("test", system), Runs.finds(system, 1).trace(), real);
    assertThat(real.resolve("a/tmp/link")).isSymbolicLink().hasContent("text");
  }

  @Test
  void aMachineHasTheSizeThatItsProgramAsksFor() {
    Program.Main main =
        () -> {
          assertThat(Runtime.getRuntime().availableProcessors()).isEqualTo(16);
          assertThat(ForkJoinPool.commonPool().getParallelism()).isEqualTo(15);
          assertThat(Runtime.getRuntime().maxMemory()).isEqualTo(8L << 30);
        };
    Runs.passes(world -> world.host("a", Program.of(main).processors(16).memory(8L << 30)), 1);
    assertThatThrownBy(() -> Program.of(main).processors(0)).hasMessageContaining("one processor");
    assertThatThrownBy(() -> Program.of(main).memory(512)).hasMessageContaining("got 512 bytes");
  }

  private static void storeAndSend() throws Exception {
    try (FileChannel file = FileChannel.open(Path.of("map"), CREATE, READ, WRITE);
        DatagramSocket socket = new DatagramSocket()) {
      MappedByteBuffer first = file.map(FileChannel.MapMode.READ_WRITE, 0, 2);
      MappedByteBuffer second = file.map(FileChannel.MapMode.READ_WRITE, 0, 2);
      var _ = ThisHost.get().receive(String.class);
      first.put(0, (byte) 1);
      second.put(1, (byte) 2);
      socket.send(new DatagramPacket(new byte[1], 1, InetAddress.getAllByName("b")[0], 7));
      Runs.idle();
    }
  }

  @Test
  void storesToMappedMemoryComeBeforeALaterSend() {
    Runs.plays(
        world -> {
          NodeRef<Host> a = world.host("a", DiskTest::storeAndSend);
          world.host("b", Runs::idle);
          Script script = world.script();
          script.startAll();
          script.runFor(ofSeconds(1));
          // A write for each mapping, and then the send.
          script.crashAfter(a, 3);
          script.call(a, "go", (host, _) -> host.tell("go"));
          script.runUntil("it is sent", () -> !world.inFlight().isEmpty(), ofSeconds(1));
          script.expect("up", false, a.isUp());
          assertThat(a.disk().read("map")).containsExactly(1, 2);
        });
  }
}
