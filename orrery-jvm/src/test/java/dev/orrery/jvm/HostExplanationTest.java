package dev.orrery.jvm;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Decoder;
import dev.orrery.tracefile.TraceFile;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the text of a failure says of hosts. */
@InHostJvm
@SuppressWarnings("AddressSelection")
class HostExplanationTest {
  record Total(int amount) {}

  private static void add() throws Exception {
    try (ServerSocket server = new ServerSocket(7000);
        Socket socket = server.accept()) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      for (int total = 0; ; ThisHost.get().emit(new Total(total))) {
        total += in.readInt();
      }
    }
  }

  private static void count() throws Exception {
    Thread.sleep(100);
    try (Socket socket = new Socket("adder", 7000)) {
      for (int amount = 1; ; amount++) {
        new DataOutputStream(socket.getOutputStream()).writeInt(amount);
        Thread.sleep(500);
      }
    }
  }

  private static void sums(World world) {
    world.host("adder", HostExplanationTest::add);
    world.host("counter", HostExplanationTest::count);
    world.decoder(() -> (bytes, fromClient) -> "add " + bytes.getInt());
    world.check(
        "the total is small",
        new Check() {
          @Override
          public Set<Part> reads() {
            return Set.of(Part.EVENTS_IN_ORDER);
          }

          @Override
          public Finding check(Evidence evidence) {
            return evidence.events().stream()
                .filter(event -> event.value().equals(new Total(6)))
                .map(event -> Finding.violated("it is 6").pointingAt(event))
                .findFirst()
                .orElse(Finding.passed());
          }
        });
    world.eventually("time passes", () -> true);
  }

  @Test
  void aRunIsCutOffWhereItsCheckCanTellAndStillReplays() {
    Subject subject = Subject.of("sums", HostExplanationTest::sums);
    Result result = Simulation.of(subject).seed(1).runs(1).workers(1).run();
    assertThat(result.trace().entries().getLast().nanos()).isLessThan(ofSeconds(2).toNanos());
    assertThat(result.text())
        .containsSubsequence("it is 6", "add 1", "add 3  emits Total{amount:6}");
    Result again = Replay.strict(subject, result.trace());
    assertThat(again.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(again.hash()).isEqualTo(result.hash());
  }

  private static void save() throws Exception {
    Path file = Path.of("state");
    ThisHost.get().always("the file is whole", !Files.exists(file) || Files.size(file) > 0);
    Files.writeString(file, "saved");
    Thread.sleep(Long.MAX_VALUE);
  }

  @Test
  void aCrashSaysWhereItsThreadStood() {
    Subject subject =
        Subject.of(
            "saver",
            world -> {
              world.host("saver", HostExplanationTest::save);
              world.allow(Fault.restart());
            });
    assertThat(CrashSweep.of(subject).seed(1).workers(1).run().text())
        .containsSubsequence("saver crashes", "its thread was in HostExplanationTest.save(");
  }

  /** Forgets all in a crash, and leaves files unsynced that it never reads. */
  private static void forget() throws Exception {
    ThisHost.get().always("it starts once", !Files.exists(Path.of("started")));
    keep("started", "yes");
    for (int i = 0; i < 30; i++) {
      Files.writeString(Path.of("scratch-" + i), "x");
    }
    Thread.sleep(Long.MAX_VALUE);
  }

  /** Counts on a file that it has not synced. */
  private static void trust() throws Exception {
    Path data = Path.of("data");
    if (Files.exists(Path.of("started"))) {
      ThisHost.get().always("the data is there", Files.readString(data).equals("new"));
    } else {
      keep("data", "old");
      Files.writeString(data, "new", StandardOpenOption.WRITE);
      keep("started", "yes");
    }
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void keep(String name, String text) throws Exception {
    Files.writeString(Path.of(name), text, StandardOpenOption.CREATE, StandardOpenOption.SYNC);
    try (FileChannel folder = FileChannel.open(Path.of("."))) {
      folder.force(true);
    }
  }

  private static String textOfPowerLoss(Program.Main main) {
    Subject subject =
        Subject.of(
            "disk",
            world -> {
              world.host("app", Program.of(main));
              world.allow(Fault.powerLoss());
              world.phases(ofSeconds(5), ofSeconds(1));
            });
    return Simulation.of(subject).seed(1).runs(100).workers(1).run().text();
  }

  @Test
  void whatADiskDiscardsIsListedOnlyIfTheFailureNeedsIt() {
    assertThat(textOfPowerLoss(HostExplanationTest::trust))
        .contains("the disk discards: bytes 0-2 of data")
        .doesNotContain("not to blame");
    assertThat(textOfPowerLoss(HostExplanationTest::forget))
        .contains("the disk is not to blame")
        .doesNotContain("scratch");
  }

  private static void serve() throws Exception {
    try (ServerSocket server = new ServerSocket(7000);
        Socket socket = server.accept()) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      Set<Integer> charged = new HashSet<>();
      while (true) {
        int order = in.readInt();
        ThisHost.get().always("an order is charged once", order <= 0 || charged.add(order));
      }
    }
  }

  /** Sends order 77 twice, among other orders and many heartbeats that are all different. */
  private static void order() throws Exception {
    Thread.sleep(100);
    try (Socket socket = new Socket("bank", 7000)) {
      for (int i = 1; i <= 400; i++) {
        int order = i % 200 == 0 ? 77 : i == 201 ? 0 : i % 3 == 0 ? 1000 + i : -i;
        new DataOutputStream(socket.getOutputStream()).writeInt(order);
        Thread.sleep(20);
      }
    }
  }

  static final class Orders implements Decoder {
    @Override
    public String read(ByteBuffer bytes, boolean fromClient) {
      int order = bytes.getInt();
      return order > 0 ? "order " + order : order == 0 ? "commit" : "beat " + -order;
    }

    @Override
    public Significance significance(String words) {
      return words.startsWith("beat") ? Significance.ROUTINE : Significance.ORDINARY;
    }
  }

  @Test
  void theDataOfAFailureIsFollowedPastRoutineMessagesEvenInAStoredTrace(@TempDir Path folder)
      throws Exception {
    Subject subject =
        Subject.of(
            "orders",
            world -> {
              world.host("bank", HostExplanationTest::serve);
              world.host("shop", HostExplanationTest::order);
              world.decoder(Orders::new);
              world.phases(ofSeconds(10), ofSeconds(1));
            });
    Result result = Simulation.of(subject).seed(1).runs(1).workers(1).run();
    assertThat(result.text())
        .contains("> also about order 77")
        .containsPattern("(?s)  > [^\n]*order 77\n[^\n]*commit\n.*  \\* [^\n]*order 77")
        .doesNotContain("beat");
    assertThat(TraceFile.read(TraceFile.save(result.trace(), folder, "orders")).entries())
        .isEqualTo(result.trace().entries());
  }

  @Test
  void bytesThatTcpSendsAgainAreNotTakenForARetry() {
    Subject subject =
        Subject.of(
            "resent",
            world -> {
              var adder =
                  world.host(
                      "adder",
                      () -> {
                        try (ServerSocket server = new ServerSocket(7000);
                            Socket socket = server.accept()) {
                          DataInputStream in = new DataInputStream(socket.getInputStream());
                          for (long last = System.nanoTime();
                              in.readInt() > 0;
                              last = System.nanoTime()) {
                            ThisHost.get()
                                .always(
                                    "it is prompt",
                                    System.nanoTime() - last < ofSeconds(1).toNanos());
                          }
                        }
                      });
              world.host("counter", HostExplanationTest::count);
              world.awaitReady("they have connected", () -> world.now().toMillis() > 500);
              world.decoder(() -> (bytes, fromClient) -> "add " + bytes.getInt());
              world.allow(Fault.partition().on(adder));
            });
    assertThat(Simulation.of(subject).seed(1).runs(20).workers(1).run().text())
        .containsSubsequence("lost: add", "add", "(sent again by TCP)");
  }

  @Test
  void aHostThatOverstaysItsStopIsSaidToBeKilled() {
    Subject subject =
        Subject.of(
            "stubborn",
            world -> {
              world.host(
                  "server",
                  () -> {
                    ThisHost.get().always("it starts once", !Files.exists(Path.of("started")));
                    keep("started", "yes");
                    Runtime.getRuntime()
                        .addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
                    Thread.sleep(Long.MAX_VALUE);
                  });
              world.allow(Fault.stop());
              world.eventually("time passes", () -> true);
            });
    assertThat(Simulation.of(subject).seed(1).runs(20).workers(1).run().text())
        .contains("is killed at step")
        .containsPattern("! +\\d+ +\\S+ +server +is killed");
  }
}
