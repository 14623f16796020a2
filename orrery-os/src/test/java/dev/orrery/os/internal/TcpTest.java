package dev.orrery.os.internal;

import static dev.orrery.os.internal.Calls.AT_END;
import static dev.orrery.os.internal.Calls.BLOCKS;
import static dev.orrery.os.internal.Calls.assertFails;
import static dev.orrery.os.internal.Calls.connect;
import static dev.orrery.os.internal.Calls.events;
import static dev.orrery.os.internal.Calls.fill;
import static dev.orrery.os.internal.Calls.listen;
import static dev.orrery.os.internal.Calls.read;
import static dev.orrery.os.internal.Calls.write;
import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static dev.orrery.os.internal.Errno.EADDRINUSE;
import static dev.orrery.os.internal.Errno.EADDRNOTAVAIL;
import static dev.orrery.os.internal.Errno.ECONNREFUSED;
import static dev.orrery.os.internal.Errno.ECONNRESET;
import static dev.orrery.os.internal.Errno.ENETUNREACH;
import static dev.orrery.os.internal.Errno.EPIPE;
import static dev.orrery.os.internal.Errno.ETIMEDOUT;
import static dev.orrery.os.internal.Poll.FAILED;
import static dev.orrery.os.internal.Poll.HUNG_UP;
import static dev.orrery.os.internal.Poll.READABLE;
import static dev.orrery.os.internal.Poll.WRITABLE;
import static dev.orrery.os.internal.SocketOptions.SO_LINGER;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TcpTest {
  private final FakeNetwork network = new FakeNetwork(1);
  private final OsProcess client = network.a.spawn();
  private final OsProcess server = network.b.spawn();
  private int listener;
  private int near;
  private int far;

  @BeforeEach
  void connectOnce() throws ErrnoException {
    listener = listen(server, 80);
    near = connect(client, network.b.at(80));
    network.deliver();
    far = server.sockets().accept(listener);
  }

  @Test
  void connectingTakesARoundTripAndNeedsNoAccept() throws ErrnoException {
    int fd = client.sockets().tcpSocket();
    assertThat(client.sockets().connect(fd, network.b.at(80))).isFalse();
    assertThat(client.sockets().finishConnect(fd)).isFalse();
    assertThat(events(client, fd)).isZero();
    assertThat(server.sockets().accept(listener)).isEqualTo(WOULD_BLOCK);

    network.deliver();
    assertThat(client.sockets().finishConnect(fd)).isTrue();
    assertThat(events(client, fd)).isEqualTo(WRITABLE);
    assertThat(events(server, listener)).isEqualTo(READABLE);
    int accepted = server.sockets().accept(listener);
    assertThat(server.sockets().remoteAddress(accepted))
        .isEqualTo(client.sockets().localAddress(fd))
        .hasToString("10.0.0.1:32769");
    assertThat(server.sockets().localAddress(accepted)).isEqualTo(network.b.at(80));
  }

  @Test
  void anIdleConnectionCostsNothing() {
    assertThat(network.inFlight()).isEmpty();
    assertThat(network.a.kernel.nextTimeout()).isEqualTo(Kernel.NEVER);
    assertThat(network.b.kernel.nextTimeout()).isEqualTo(Kernel.NEVER);
  }

  @Test
  void aHalfClosedConnectionStillCarriesTheAnswer() throws ErrnoException {
    write(client, near, "question");
    client.sockets().shutdown(near, false, true);
    assertThat(read(server, far)).isEqualTo(BLOCKS);
    assertFails(EPIPE, () -> write(client, near, "more"));

    network.deliver();
    assertThat(read(server, far)).isEqualTo("question");
    assertThat(read(server, far)).isEqualTo(AT_END);
    write(server, far, "answer");
    network.deliver();
    assertThat(read(client, near)).isEqualTo("answer");
  }

  @Test
  void writingToAClosedPeerSucceedsOnceAndThenBreaksThePipe() throws ErrnoException {
    server.descriptors().close(far);
    network.deliver();
    assertThat(read(client, near)).isEqualTo(AT_END);
    assertThat(write(client, near, "x")).isEqualTo(1);
    network.deliver();
    assertFails(EPIPE, () -> write(client, near, "y"));
  }

  @Test
  void closingWithUnreadBytesResets() throws ErrnoException {
    write(client, near, "unread");
    network.deliver();
    server.descriptors().close(far);
    network.deliver();
    assertThat(events(client, near)).isEqualTo(READABLE | WRITABLE | FAILED | HUNG_UP);
    assertFails(ECONNRESET, () -> read(client, near));
    assertFails(EPIPE, () -> write(client, near, "x"));
    assertThat(read(client, near)).isEqualTo(AT_END);
  }

  @Test
  void closingWithNoLingerResets() throws ErrnoException {
    server.sockets().setOption(far, SO_LINGER, 0);
    server.descriptors().close(far);
    network.deliver();
    assertFails(ECONNRESET, () -> read(client, near));
  }

  @Test
  void closingAListenerResetsWhatItHasNotAccepted() throws ErrnoException {
    int waiting = connect(client, network.b.at(80));
    network.deliver();
    server.descriptors().close(listener);
    network.deliver();
    assertFails(ECONNRESET, () -> read(client, waiting));
    assertThat(read(client, near)).isEqualTo(BLOCKS);
  }

  @Test
  void aPortThatNobodyListensAtRefuses() throws ErrnoException {
    int fd = connect(client, network.b.at(81));
    network.deliver();
    assertFails(ECONNREFUSED, () -> client.sockets().finishConnect(fd));
    assertThat(network.a.kernel.nextTimeout()).isEqualTo(Kernel.NEVER);
  }

  @Test
  void anUnansweredConnectTimesOutAndWakesItsWaiter() throws ErrnoException {
    int fd = connect(client, network.b.at(80));
    List<String> woken = new ArrayList<>();
    client.descriptors().poll(fd, WRITABLE).register(() -> woken.add("client"));
    network.cut(network.a, network.b);

    network.runFor(Duration.ofSeconds(126));
    assertThat(woken).isEmpty();
    network.runFor(Duration.ofSeconds(1));
    assertThat(woken).containsExactly("client");
    assertFails(ETIMEDOUT, () -> client.sockets().finishConnect(fd));
  }

  @Test
  void anAddressThatNoHostHasIsUnreachable() {
    assertFails(ENETUNREACH, () -> connect(client, new SocketAddress(Ipv4.numbered(3), 80)));
    assertThat(network.inFlight()).isEmpty();
  }

  @Test
  void aWriterStallsUntilTheReaderMakesRoom() throws ErrnoException {
    client.sockets().setOption(near, SocketOptions.SO_SNDBUF, 64 * 1024);
    int written = fill(client, near);
    network.deliver();
    assertThat(written).isEqualTo(128 * 1024);
    assertThat(events(client, near)).isZero();

    assertThat(server.descriptors().read(far, new byte[written], 0, written)).isEqualTo(64 * 1024);
    network.deliver();
    assertThat(events(client, near)).isEqualTo(WRITABLE);
  }

  @Test
  void aStalledWriterLearnsByAProbeThatItsPeerHasRebooted() throws ErrnoException {
    fill(client, near);
    network.deliver();
    network.b.reboot();
    assertThat(write(client, near, "x")).isEqualTo(WOULD_BLOCK);

    network.advance(Duration.ofSeconds(5));
    network.deliver();
    assertFails(ECONNRESET, () -> write(client, near, "x"));
  }

  @Test
  void aDisconnectResetsOnlyTheConnectionsWithThatHost() throws ErrnoException {
    listen(network.c.spawn(), 80);
    int other = connect(client, network.c.at(80));
    network.deliver();
    network.a.kernel.resetConnectionsWith(1);
    assertFails(ECONNRESET, () -> read(client, near));
    assertThat(read(client, other)).isEqualTo(BLOCKS);
  }

  @Test
  void bindingNeedsALocalAddressAndAPortThatNoConnectionHoldsOrHasJustHeld() throws ErrnoException {
    int fd = server.sockets().tcpSocket();
    assertFails(EADDRINUSE, () -> server.sockets().bind(fd, network.b.at(80)));
    assertFails(EADDRNOTAVAIL, () -> server.sockets().bind(fd, network.a.at(81)));
    server.descriptors().close(listener);
    assertFails(EADDRINUSE, () -> server.sockets().bind(fd, network.b.at(80)));
    server.descriptors().close(far);
    client.descriptors().close(near);
    network.runFor(Duration.ofSeconds(59));
    assertFails(EADDRINUSE, () -> server.sockets().bind(fd, network.b.at(80)));
    network.runFor(Duration.ofSeconds(1));
    server.sockets().bind(fd, network.b.at(80));
    assertThat(server.sockets().localAddress(fd)).isEqualTo(network.b.at(80));
  }

  @Test
  void ephemeralPortsGoOnAfterAReboot() throws ErrnoException {
    int before = client.sockets().localAddress(near).port();
    network.a.reboot();
    OsProcess next = network.a.spawn();
    assertThat(next.sockets().localAddress(connect(next, network.b.at(80))).port())
        .isEqualTo(before + 1);
  }

  @Test
  void aHealthyLinkCarriesNothingButTheDataAndNeedsNoTimer() throws ErrnoException {
    network.sent = 0;
    for (int i = 0; i < 100; i++) {
      write(client, near, "x");
      assertThat(network.a.kernel.nextTimeout()).isEqualTo(Kernel.NEVER);
      network.deliver();
      assertThat(read(server, far)).isEqualTo("x");
    }
    assertThat(network.sent).isEqualTo(100);
  }

  @Test
  void retransmissionBacksOff() throws ErrnoException {
    network.cut(network.a, network.b);
    write(client, near, "late");
    network.runFor(Duration.ofSeconds(13));
    network.heal();
    // The attempts come after 0.2, 0.6, 1.4, 3.0, 6.2, 12.6 and 25.4 s.
    network.runFor(Duration.ofSeconds(12));
    assertThat(read(server, far)).isEqualTo(BLOCKS);
    network.runFor(Duration.ofMillis(400));
    assertThat(read(server, far)).isEqualTo("late");
    assertThat(network.a.kernel.nextTimeout()).isEqualTo(Kernel.NEVER);
  }

  @Test
  void retransmissionGivesUp() throws ErrnoException {
    network.cut(network.a, network.b);
    write(client, near, "never");
    network.runFor(Duration.ofSeconds(924));
    assertThat(read(client, near)).isEqualTo(BLOCKS);
    network.runFor(Duration.ofSeconds(1));
    assertFails(ETIMEDOUT, () -> read(client, near));
  }

  @Test
  void withNoWayBackForAcknowledgementsAStreamStalls() throws ErrnoException {
    network.cut(network.b, network.a);
    write(client, near, "first");
    network.runFor(Duration.ofSeconds(1));
    write(client, near, "second");
    network.runFor(Duration.ofSeconds(60));
    assertThat(read(server, far)).isEqualTo("first");

    network.heal();
    network.a.kernel.endBackOffs();
    network.runFor(Duration.ofMillis(1));
    assertThat(read(server, far)).isEqualTo("second");
  }

  @Test
  void withNoWayBackNobodyIsAccepted() throws ErrnoException {
    network.cut(network.b, network.a);
    int fd = connect(client, network.b.at(80));
    network.runFor(Duration.ofSeconds(2));
    assertThat(server.sockets().accept(listener)).isEqualTo(WOULD_BLOCK);
    network.heal();
    network.runFor(Duration.ofSeconds(1));
    assertThat(client.sockets().finishConnect(fd)).isTrue();
  }

  @Test
  void aLostAnswerToAConnectIsMadeUpFor() throws ErrnoException {
    int fd = connect(client, network.b.at(80));
    network.deliverOne();
    write(server, server.sockets().accept(listener), "greeting");
    network.cut(network.b, network.a);
    network.deliverOne();
    network.heal();
    network.runFor(Duration.ofSeconds(2));
    assertThat(read(client, fd)).isEqualTo("greeting");
    assertThat(server.sockets().accept(listener)).isEqualTo(WOULD_BLOCK);
  }

  @Test
  void aLostRefusalIsAskedForAgain() throws ErrnoException {
    network.b.reboot();
    writeAndLoseTheAnswer();
    assertFails(ECONNRESET, () -> read(client, near));
  }

  @Test
  void whatAClosedSocketTurnsDownIsSentAgainIfItsAnswerIsLost() throws ErrnoException {
    server.descriptors().close(far);
    network.deliver();
    writeAndLoseTheAnswer();
    assertFails(EPIPE, () -> write(client, near, "y"));
  }

  @Test
  void whatAShutSocketTurnsDownIsSentAgainIfItsAnswerIsLost() throws ErrnoException {
    server.sockets().shutdown(far, true, true);
    network.deliver();
    writeAndLoseTheAnswer();
    assertFails(EPIPE, () -> write(client, near, "y"));
  }

  /** The link then heals, and the client has time to try again. */
  private void writeAndLoseTheAnswer() throws ErrnoException {
    write(client, near, "x");
    network.deliverOne();
    network.cut(network.b, network.a);
    network.deliver();
    network.heal();
    network.runFor(Duration.ofSeconds(1));
  }

  @Test
  void keepAliveEndsOnlyAConnectionWhosePeerIsSilent() throws ErrnoException {
    client.sockets().setOption(near, SocketOptions.SO_KEEPALIVE, 1);
    client.sockets().setOption(near, SocketOptions.TCP_KEEPIDLE, 10);
    client.sockets().setOption(near, SocketOptions.TCP_KEEPINTVL, 2);
    client.sockets().setOption(near, SocketOptions.TCP_KEEPCNT, 3);
    network.sent = 0;
    network.runFor(Duration.ofSeconds(100));
    assertThat(network.sent).isEqualTo(20);

    network.cut(network.b, network.a);
    network.runFor(Duration.ofSeconds(15));
    assertThat(read(client, near)).isEqualTo(BLOCKS);
    network.runFor(Duration.ofSeconds(1));
    assertFails(ETIMEDOUT, () -> read(client, near));
  }

  @Test
  void aReaderThatMakesNoRoomIsWaitedForWithoutEnd() throws ErrnoException {
    fill(client, near);
    network.runFor(Duration.ofHours(2));
    assertThat(write(client, near, "x")).isEqualTo(WOULD_BLOCK);
  }

  @Test
  void aFullBacklogMakesAClientTryAgain() throws ErrnoException {
    server.sockets().listen(listener, 0);
    int first = connect(client, network.b.at(80));
    int second = connect(client, network.b.at(80));
    network.deliver();
    assertThat(client.sockets().finishConnect(first)).isTrue();
    assertThat(client.sockets().finishConnect(second)).isFalse();
    server.sockets().accept(listener);
    network.runFor(Duration.ofSeconds(1));
    assertThat(client.sockets().finishConnect(second)).isTrue();
  }

  @Test
  void whatAProcessWroteIsSentAfterItHasGone() throws ErrnoException {
    int written = fill(client, near);
    client.exit();
    assertThat(readToTheEnd()).isEqualTo(written);
  }

  @Test
  void aResetDiscardsWhatWasNotYetSent() throws ErrnoException {
    fill(client, near);
    client.sockets().setOption(near, SO_LINGER, 0);
    client.descriptors().close(near);
    network.deliver();
    assertThat(server.descriptors().available(far)).isEqualTo(64 * 1024);
    assertFails(ECONNRESET, this::readToTheEnd);
  }

  @Test
  void lingeringEndsWhenEverythingHasArrived() throws ErrnoException {
    fill(client, near);
    client.sockets().setOption(near, SO_LINGER, 5);
    Poll delivered = client.sockets().linger(near).delivered();
    client.descriptors().close(near);
    network.deliver();
    assertThat(delivered.isReady()).isFalse();
    readToTheEnd();
    assertThat(delivered.isReady()).isTrue();
  }

  @Test
  void nothingAnswersAtAnAddressThatAHostHasLeft() throws ErrnoException {
    SocketAddress old = network.b.at(80);
    network.addressChanges[1]++;
    network.b.reboot();
    listen(network.b.spawn(), 80);
    int stale = connect(client, old);
    int fresh = connect(client, network.b.at(80));
    write(client, near, "x");
    network.runFor(Duration.ofSeconds(925));
    assertThat(network.b.at(80)).hasToString("10.0.0.5:80");
    assertThat(client.sockets().finishConnect(fresh)).isTrue();
    assertFails(ETIMEDOUT, () -> client.sockets().finishConnect(stale));
    assertFails(ETIMEDOUT, () -> read(client, near));
  }

  private int readToTheEnd() throws ErrnoException {
    byte[] bytes = new byte[100_000];
    int total = 0;
    for (int count = 0;
        count >= 0;
        count = server.descriptors().read(far, bytes, 0, bytes.length)) {
      total += count;
      network.deliver();
    }
    assertThat(read(server, far)).isEqualTo(AT_END);
    return total;
  }

  @Property(tries = 200, seed = "1")
  void aStreamArrivesWholeWhateverTheSizesTheTimingAndTheCuts(@ForAll long seed)
      throws ErrnoException {
    FakeNetwork wire = new FakeNetwork(seed);
    OsProcess writer = wire.a.spawn();
    OsProcess reader = wire.b.spawn();
    int door = listen(reader, 80);
    int out = connect(writer, wire.b.at(80));
    wire.deliver();
    int in = reader.sockets().accept(door);
    writer.sockets().setOption(out, SocketOptions.SO_SNDBUF, 50_000);

    Random random = new Random(seed);
    byte[] sent = new byte[400_000];
    random.nextBytes(sent);
    byte[] received = new byte[sent.length];
    int written = 0;
    int read = 0;
    for (int step = 0; step < 10_000 && read < sent.length; step++) {
      int most = 1 + random.nextInt(100_000);
      switch (random.nextInt(7)) {
        case 0 ->
            written +=
                Math.max(
                    0,
                    writer
                        .descriptors()
                        .write(out, sent, written, Math.min(most, sent.length - written)));
        case 1 ->
            read +=
                Math.max(
                    0,
                    reader
                        .descriptors()
                        .read(in, received, read, Math.min(most, sent.length - read)));
        case 2 -> wire.deliver();
        case 3 -> wire.deliverOne();
        case 4 -> wire.advance(Duration.ofMillis(random.nextInt(2_000)));
        case 5 -> wire.heal();
        default -> {
          if (random.nextInt(3) == 0) {
            boolean forth = random.nextBoolean();
            wire.cut(forth ? wire.a : wire.b, forth ? wire.b : wire.a);
          }
        }
      }
    }
    assertThat(received).isEqualTo(sent);
  }
}
