package dev.orrery.os.internal;

import static dev.orrery.os.internal.Calls.BLOCKS;
import static dev.orrery.os.internal.Calls.assertFails;
import static dev.orrery.os.internal.Calls.read;
import static dev.orrery.os.internal.Errno.EADDRINUSE;
import static dev.orrery.os.internal.Errno.EMSGSIZE;
import static dev.orrery.os.internal.Errno.ENETUNREACH;
import static dev.orrery.os.internal.SocketOptions.IP_MULTICAST_LOOP;
import static dev.orrery.os.internal.SocketOptions.SO_REUSEADDR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UdpTest {
  private static final int GROUP = 0xef01_0203;

  private final FakeNetwork network = new FakeNetwork(1);
  private final OsProcess a = network.a.spawn();
  private final OsProcess b = network.b.spawn();
  private final OsProcess c = network.c.spawn();
  private int atA;
  private int atB;
  private int atC;

  @BeforeEach
  void bindAll() throws ErrnoException {
    atA = bind(a);
    atB = bind(b);
    atC = bind(c);
  }

  private static int bind(OsProcess process) throws ErrnoException {
    int fd = process.sockets().udpSocket();
    process.sockets().setOption(fd, SO_REUSEADDR, 1);
    process.sockets().bind(fd, new SocketAddress(Ipv4.ANY, 53));
    return fd;
  }

  private void send(OsProcess process, int fd, SocketAddress to, String text)
      throws ErrnoException {
    process.sockets().sendTo(fd, to, text.getBytes(UTF_8), 0, text.length());
    network.deliver();
  }

  @Test
  void datagramsKeepTheirBoundsAndLoseWhatDoesNotFit() throws ErrnoException {
    byte[] bytes = new byte[3];
    assertThat(b.sockets().receiveFrom(atB, bytes, 0, 3)).isNull();
    send(a, atA, network.b.at(53), "first");
    send(a, atA, network.b.at(53), "");
    send(a, atA, network.b.at(53), "third");

    assertThat(b.sockets().receiveFrom(atB, bytes, 0, 3))
        .isEqualTo(new SocketCalls.Received(3, network.a.at(53)));
    assertThat(bytes).asString(UTF_8).isEqualTo("fir");
    assertThat(read(b, atB)).isEmpty();
    assertThat(read(b, atB)).isEqualTo("third");
    assertThat(read(b, atB)).isEqualTo(BLOCKS);
  }

  @Test
  void aConnectedSocketHearsOnlyItsPeer() throws ErrnoException {
    assertThat(b.sockets().connect(atB, network.a.at(53))).isTrue();
    send(c, atC, network.b.at(53), "stranger");
    send(a, atA, network.b.at(53), "peer");
    assertThat(read(b, atB)).isEqualTo("peer");

    b.sockets().disconnect(atB);
    send(c, atC, network.b.at(53), "stranger");
    assertThat(read(b, atB)).isEqualTo("stranger");
  }

  @Test
  void multicastReachesTheMembers() throws ErrnoException {
    SocketAddress group = new SocketAddress(GROUP, 53);
    a.sockets().joinGroup(atA, GROUP);
    b.sockets().joinGroup(atB, GROUP);
    send(a, atA, group, "hello");
    assertThat(List.of(read(a, atA), read(b, atB), read(c, atC)))
        .containsExactly("hello", "hello", BLOCKS);

    a.sockets().setOption(atA, IP_MULTICAST_LOOP, 0);
    b.sockets().leaveGroup(atB, GROUP);
    send(a, atA, group, "again");
    assertThat(List.of(read(a, atA), read(b, atB))).containsOnly(BLOCKS);
  }

  @Test
  void broadcastReachesEverySocketThatSharesThePort() throws ErrnoException {
    int second = bind(b);
    send(a, atA, new SocketAddress(Ipv4.BROADCAST, 53), "all");
    assertThat(List.of(read(b, atB), read(b, second), read(c, atC))).containsOnly("all");
  }

  @Test
  void aConnectedSocketLearnsOnceThatNobodyListens() throws ErrnoException {
    send(a, atA, network.b.at(54), "unconnected");
    assertThat(network.sent).isEqualTo(1);
    a.sockets().connect(atA, network.b.at(54));
    send(a, atA, network.b.at(54), "connected");
    assertFails(Errno.ECONNREFUSED, () -> read(a, atA));
    assertThat(read(a, atA)).isEqualTo(BLOCKS);
  }

  @Test
  void aFullBufferDropsWhatComesLater() throws ErrnoException {
    b.sockets().setOption(atB, SocketOptions.SO_RCVBUF, 1300);
    for (String text : List.of("1", "2", "3", "4")) {
      send(a, atA, network.b.at(53), text);
    }
    assertThat(List.of(read(b, atB), read(b, atB), read(b, atB), read(b, atB)))
        .containsExactly("1", "2", "3", BLOCKS);
  }

  @Test
  void errorsHaveLinuxsNumbers() throws ErrnoException {
    assertFails(EMSGSIZE, () -> send(a, atA, network.b.at(53), "x".repeat(65_508)));
    assertFails(ENETUNREACH, () -> send(a, atA, new SocketAddress(Ipv4.numbered(3), 53), "x"));
    int unshared = a.sockets().udpSocket();
    assertFails(EADDRINUSE, () -> a.sockets().bind(unshared, network.a.at(53)));
  }
}
