package dev.orrery.os.internal;

import static dev.orrery.os.internal.Calls.AT_END;
import static dev.orrery.os.internal.Calls.BLOCKS;
import static dev.orrery.os.internal.Calls.assertFails;
import static dev.orrery.os.internal.Calls.connect;
import static dev.orrery.os.internal.Calls.listen;
import static dev.orrery.os.internal.Calls.read;
import static dev.orrery.os.internal.Calls.write;
import static dev.orrery.os.internal.Errno.EADDRINUSE;
import static dev.orrery.os.internal.Errno.EBADF;
import static dev.orrery.os.internal.Errno.ECONNREFUSED;
import static dev.orrery.os.internal.Poll.READABLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Several processes on one kernel, which outlives them. */
class ProcessesTest {
  private final FakeNetwork network = new FakeNetwork(1);
  private final OsProcess first = network.a.spawn();
  private final OsProcess second = network.a.spawn();
  private final OsProcess remote = network.b.spawn();

  @Test
  void theyShareThePortsButNotTheirDescriptors() throws ErrnoException {
    int listener = listen(first, 80);
    assertFails(EBADF, () -> second.sockets().accept(listener));
    assertFails(EADDRINUSE, () -> listen(second, 80));
  }

  @Test
  void theyTalkOverLoopbackWithNoPacketOnTheWire() throws ErrnoException {
    int listener = listen(first, 80);
    int near = connect(second, new SocketAddress(Ipv4.LOOPBACK, 80));
    int far = first.sockets().accept(listener);
    write(second, near, "hello");
    second.exit();
    assertThat(read(first, far)).isEqualTo("hello");
    assertThat(read(first, far)).isEqualTo(AT_END);
    assertThat(network.inFlight()).isEmpty();
  }

  @Test
  void anExitClosesOnlyThatProcesssConnections() throws ErrnoException {
    int listener = listen(first, 80);
    listen(second, 81);
    int accepted = connect(remote, network.a.at(80));
    int unaccepted = connect(remote, network.a.at(80));
    int other = connect(remote, network.a.at(81));
    network.deliver();
    first.sockets().accept(listener);

    first.exit();
    assertThat(network.inFlight())
        .containsExactly(new Packet.Reset(80, 32_769), new Packet.Close(80, 32_768, 0));
    network.deliver();
    assertThat(List.of(read(remote, accepted), read(remote, other)))
        .containsExactly(AT_END, BLOCKS);
    Calls.assertFails(Errno.ECONNRESET, () -> read(remote, unaccepted));
  }

  @Test
  void afterAnExitTheKernelRefusesUntilAnotherListens() throws ErrnoException {
    listen(first, 80);
    assertThat(network.a.kernel.isReachable()).isTrue();
    first.exit();
    assertThat(network.a.kernel.isReachable()).isFalse();
    int refused = connect(remote, network.a.at(80));
    network.deliver();
    assertFails(ECONNREFUSED, () -> remote.sockets().finishConnect(refused));

    listen(network.a.spawn(), 80);
    int taken = connect(remote, network.a.at(80));
    network.deliver();
    assertThat(remote.sockets().finishConnect(taken)).isTrue();
  }

  @Test
  void anExitWakesOthersButNoThreadOfItsOwn() throws ErrnoException {
    int listener = listen(first, 80);
    int near = connect(second, network.a.at(80));
    int far = first.sockets().accept(listener);
    List<String> woken = new ArrayList<>();
    first.descriptors().poll(far, READABLE).register(() -> woken.add("first"));
    second.descriptors().poll(near, READABLE).register(() -> woken.add("second"));
    first.exit();
    assertThat(woken).containsExactly("second");
  }
}
