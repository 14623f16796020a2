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
    assertFails(ECONNRESET, () -> write(client, near, "x"));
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
    assertThat(network.a.kernel.nextTimeout()).isEqualTo(Duration.ofSeconds(127).toNanos());

    network.advance(Duration.ofSeconds(126));
    assertThat(woken).isEmpty();
    network.advance(Duration.ofSeconds(1));
    assertThat(woken).containsExactly("client");
    assertFails(ETIMEDOUT, () -> client.sockets().finishConnect(fd));
  }

  @Test
  void anAddressThatNoHostHasIsUnreachable() {
    assertFails(ENETUNREACH, () -> connect(client, new SocketAddress(Ipv4.ofHost(3), 80)));
    assertThat(network.inFlight()).isEmpty();
  }

  @Test
  void aWriterStallsUntilTheReaderMakesRoom() throws ErrnoException {
    int written = fill(client, near);
    network.deliver();
    assertThat(written).isEqualTo(128 * 1024);
    assertThat(events(client, near)).isZero();

    assertThat(server.descriptors().read(far, new byte[written], 0, written)).isEqualTo(written);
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
  void bindingNeedsAFreePortAndALocalAddress() throws ErrnoException {
    int fd = server.sockets().tcpSocket();
    assertFails(EADDRINUSE, () -> server.sockets().bind(fd, network.b.at(80)));
    assertFails(EADDRNOTAVAIL, () -> server.sockets().bind(fd, network.a.at(81)));
    server.descriptors().close(listener);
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

  @Property(tries = 30, seed = "1")
  void aStreamArrivesWholeWhateverTheSizesAndTheTiming(@ForAll long seed) throws ErrnoException {
    FakeNetwork wire = new FakeNetwork(seed);
    OsProcess writer = wire.a.spawn();
    OsProcess reader = wire.b.spawn();
    int door = listen(reader, 80);
    int out = connect(writer, wire.b.at(80));
    wire.deliver();
    int in = reader.sockets().accept(door);

    Random random = new Random(seed);
    byte[] sent = new byte[400_000];
    random.nextBytes(sent);
    byte[] received = new byte[sent.length];
    int written = 0;
    int read = 0;
    for (int step = 0; step < 10_000 && read < sent.length; step++) {
      int most = 1 + random.nextInt(100_000);
      switch (random.nextInt(3)) {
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
        default -> wire.deliver();
      }
    }
    assertThat(received).isEqualTo(sent);
  }
}
