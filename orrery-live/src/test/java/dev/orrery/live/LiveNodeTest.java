package dev.orrery.live;

import static dev.orrery.live.Probe.A;
import static dev.orrery.live.Probe.B;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Context;
import dev.orrery.live.Probe.Note;
import dev.orrery.live.Probe.Ping;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveNodeTest {
  private static final String HEADER = "OR\1\1a\1b";
  private static final int MAX_FRAME = 200;

  private static final List<String> MALFORMED =
      List.of(
          "junk",
          "OR\1\7a",
          HEADER + "{\"@type\":\"Pong\"",
          HEADER + "{\"@type\":\"Pong\",\"text\":1}",
          HEADER + "null");
  private static final List<String> UNKNOWN =
      List.of(
          "OR\2\1a\1b" + pong("version"),
          "OR\1\1c\1b" + pong("sender"),
          "OR\1\1a\1c" + pong("receiver"),
          HEADER + "{\"@type\":\"" + Stranger.class.getName() + "\"}");
  private static final String OVERSIZED = HEADER + pong("x".repeat(MAX_FRAME));

  /** Notes that it was so much as initialised. */
  record Stranger() {
    static {
      System.setProperty("live.stranger", "initialised");
    }
  }

  @TempDir Path folder;
  private final Probe probe = new Probe();

  private static String pong(String text) {
    return "{\"@type\":\"Pong\",\"text\":\"" + text + "\"}";
  }

  private static List<String> badFramesAndAGoodOne() {
    return Stream.of(MALFORMED, UNKNOWN, List.of(OVERSIZED, HEADER + pong("good")))
        .flatMap(List::stream)
        .toList();
  }

  private static void assertOnlyTheGoodOneCounted(LiveNode<Note, Probe> node) {
    assertThat(node.traffic()).isEqualTo(new Traffic(0, 1, 0, MALFORMED.size(), 1, UNKNOWN.size()));
    assertThat(System.getProperty("live.stranger")).isNull();
  }

  @Test
  void twoNodesTalk() throws InterruptedException {
    Probe first = new Probe();
    try (var a = LiveNode.tcp(A, first, Probe.NOTES).disk(folder.resolve("a")).logs(folder).bind();
        var b =
            LiveNode.tcp(B, new Probe(), Probe.NOTES)
                .disk(folder.resolve("b"))
                .logs(folder)
                .bind()) {
      LiveNode.startAll(List.of(a, b));
      a.call((node, context) -> context.send(B, new Ping("hello"))).join();
      assertThat(first.next()).isEqualTo("b Pong[text=hello]");
    }
  }

  @Test
  void badDatagramsAreDroppedAndCounted() throws Exception {
    try (var b = LiveNode.udp(B, probe, Probe.NOTES).maxFrame(MAX_FRAME).bind();
        DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      b.start(Map.of(A, (InetSocketAddress) socket.getLocalSocketAddress()));
      for (String frame : badFramesAndAGoodOne()) {
        socket.send(new DatagramPacket(frame.getBytes(UTF_8), frame.length(), b.address()));
      }
      assertThat(probe.next()).isEqualTo("a Pong[text=good]");
      assertOnlyTheGoodOneCounted(b);
    }
  }

  @Test
  void badFramesOnAConnectionAreDroppedCountedAndReportedAsGaps() throws Exception {
    try (var b = LiveNode.tcp(B, probe, Probe.NOTES).maxFrame(MAX_FRAME).bind();
        Socket socket = new Socket(b.address().getAddress(), b.address().getPort())) {
      b.start(Map.of(A, (InetSocketAddress) socket.getLocalSocketAddress()));
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      for (String frame :
          Stream.concat(Stream.of(HEADER), badFramesAndAGoodOne().stream()).toList()) {
        out.writeInt(frame.length());
        out.writeBytes(frame);
      }
      DataInputStream in = new DataInputStream(socket.getInputStream());
      assertThat(new String(in.readNBytes(in.readInt()), UTF_8)).isEqualTo("OR\1\1b\1a");
      for (int gap = 1; gap < badFramesAndAGoodOne().size(); gap++) {
        assertThat(List.of(probe.next(), probe.next())).containsExactly("lost a", "found a");
      }
      assertThat(probe.next()).isEqualTo("a Pong[text=good]");
      assertOnlyTheGoodOneCounted(b);
    }
  }

  @Test
  void aConnectionKeepsOrderAndComesBackAfterARestart() throws Exception {
    try (var b = LiveNode.tcp(B, probe, Probe.NOTES).bind()) {
      for (int life = 1; life <= 2; life++) {
        try (var a = LiveNode.tcp(A, new Probe(), Probe.NOTES).logs(folder).bind()) {
          a.start(Map.of(B, b.address()));
          a.call(
                  (node, context) ->
                      IntStream.range(0, 2000).forEach(i -> context.send(B, new Ping("" + i))))
              .join();
          if (life == 1) {
            b.start(Map.of(A, a.address()));
          } else {
            assertThat(probe.next()).isEqualTo("found a");
          }
          for (int i = 0; i < 2000; i++) {
            assertThat(probe.next()).isEqualTo("a Ping[text=" + i + "]");
          }
        }
        assertThat(probe.next()).isEqualTo("lost a");
      }
    }
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("a.events.jsonl", "a~2.events.jsonl");
  }

  @Test
  void anExceptionStopsTheNodeAndIsThrownAtItsClose() {
    var a = LiveNode.udp(A, probe, Probe.NOTES).maxFrame(MAX_FRAME).bind();
    a.start(Map.of());
    assertThat(a.call((node, context) -> context.send(A, new Ping("x".repeat(MAX_FRAME)))).join())
        .isFalse();
    assertThatThrownBy(a::close).hasMessageContaining("a frame holds 200");
    assertThat(a.ask(node -> 1)).isCompletedExceptionally();
  }

  @Test
  void propertiesAreKeptAndAContextIsOfNoUseOutsideAHandler() {
    try (var a = LiveNode.udp(A, probe, Probe.NOTES).bind()) {
      a.start(Map.of());
      AtomicReference<Context<Note>> kept = new AtomicReference<>();
      a.call(
              (node, context) -> {
                kept.set(context);
                List.of(true, false).forEach(holds -> context.always("always " + holds, holds));
                List.of(true, false)
                    .forEach(holds -> context.sometimes("sometimes " + holds, holds));
                assertThatThrownBy(context::disk).hasMessageContaining("disk(path)");
              })
          .join();
      assertThat(a.violations()).containsExactly("always false");
      assertThat(a.reached()).containsExactly("sometimes true");
      assertThatThrownBy(() -> kept.get().send(A, new Ping("")))
          .hasMessageContaining("none of its handlers");
    }
  }

  @Test
  void anAddressOrADirectoryThatCannotBeUsedIsBadInput() throws IOException {
    try (var a = LiveNode.tcp(A, probe, Probe.NOTES).bind()) {
      assertThatThrownBy(() -> LiveNode.tcp(B, new Probe(), Probe.NOTES).listen(a.address()).bind())
          .isInstanceOf(BadInputException.class)
          .hasMessageStartingWith("b cannot listen on");
    }
    Path file = Files.createFile(folder.resolve("file"));
    assertThatThrownBy(() -> LiveNode.udp(B, new Probe(), Probe.NOTES).disk(file).bind())
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void aViolationThatNobodyAskedForFailsTheClose() {
    var a = LiveNode.udp(A, probe, Probe.NOTES).bind();
    a.start(Map.of());
    a.call((node, context) -> context.always("sane", false)).join();
    assertThatThrownBy(a::close).isInstanceOf(AssertionError.class).hasMessageContaining("sane");
  }
}
