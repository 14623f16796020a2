package dev.orrery.jvm.behaviour;

import static java.net.StandardProtocolFamily.UNIX;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_REUSEPORT;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/**
 * What the kernel decides about sockets: buffers, backlogs, ports, resets and Unix domain names.
 */
@SuppressWarnings({"AddressSelection", "try"})
public final class SocketLimits extends Suite {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final int SMALL = 4096;

  /** A connection whose buffers from near to far are small. */
  private record Narrow(SocketChannel near, SocketChannel far) implements Closeable {
    static Narrow open() throws IOException {
      try (ServerSocketChannel server = ServerSocketChannel.open()) {
        server.setOption(SO_RCVBUF, SMALL).bind(ANY_PORT);
        SocketChannel near = SocketChannel.open().setOption(SO_SNDBUF, SMALL);
        near.connect(server.getLocalAddress());
        return new Narrow(near, server.accept());
      }
    }

    /** Writes until there is no room, and says how much that was. */
    int fill() throws IOException {
      near.configureBlocking(false);
      int total = 0;
      for (int count = 1; count > 0; total += count) {
        count = near.write(ByteBuffer.allocate(SMALL));
      }
      return total;
    }

    @Override
    public void close() throws IOException {
      near.close();
      far.close();
    }
  }

  private static void await(SelectableChannel channel, int operation) throws IOException {
    try (Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, operation);
      selector.select();
    }
  }

  public void buffersAreAsAskedForWithinLimits() throws Exception {
    try (Narrow pair = Narrow.open()) {
      assertThat(pair.far.getOption(SO_RCVBUF)).isEqualTo(SMALL);
      assertThat(pair.fill()).isBetween(SMALL, 16 * SMALL);
      assertThat(pair.far.setOption(SO_SNDBUF, 1).getOption(SO_SNDBUF)).isGreaterThan(1_000);
      assertThat(pair.far.setOption(SO_RCVBUF, 1 << 30).getOption(SO_RCVBUF)).isLessThan(1 << 30);
      assertThat(pair.far.getOption(ExtendedSocketOptions.SO_INCOMING_NAPI_ID)).isZero();
    }
  }

  public void aResetDiscardsWhatIsUnsentAndIsReportedOnce() throws Exception {
    try (Narrow pair = Narrow.open()) {
      ByteBuffer all = ByteBuffer.allocate(pair.fill());
      pair.near.setOption(SO_LINGER, 0).close();
      assertThatThrownBy(
              () -> {
                while (pair.far.read(all) > 0) {}
              })
          .hasMessage("Connection reset");
      assertThat(all.remaining()).isPositive();
      assertThatThrownBy(() -> pair.far.write(ByteBuffer.allocate(1))).hasMessage("Broken pipe");
    }
  }

  public void aLingeringCloseWaitsForTheReader() throws Exception {
    try (Narrow pair = Narrow.open()) {
      int written = pair.fill();
      pair.near.configureBlocking(true);
      Running closer = start(() -> pair.near.setOption(SO_LINGER, 600).close());
      assertThat(closer.thread().join(Duration.ofMillis(20))).isFalse();
      assertThat(pair.far.socket().getInputStream().readAllBytes()).hasSize(written);
      closer.finish();
    }
  }

  public void aGatheringWriteWaitsAndGivesItsCountAtAReset() throws Exception {
    try (Narrow pair = Narrow.open()) {
      ByteBuffer[] much = {ByteBuffer.allocate(1 << 20), ByteBuffer.allocate(1 << 20)};
      Running writer = start(() -> assertThat(pair.near.write(much)).isBetween(1L, 1L << 20));
      pair.far.read(ByteBuffer.allocate(1));
      pair.far.close();
      writer.finish();
    }
  }

  public void aBacklogOfOneHoldsTwo() throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT, 1);
        SocketChannel first = SocketChannel.open(server.getLocalAddress());
        SocketChannel second = SocketChannel.open(server.getLocalAddress());
        Socket third = new Socket()) {
      assertThatThrownBy(() -> third.connect(server.getLocalAddress(), 20))
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  public void aResetBeforeFinishConnectIsNoRefusal() throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
        SocketChannel client = SocketChannel.open()) {
      client.configureBlocking(false);
      client.connect(server.getLocalAddress());
      server.accept().setOption(SO_LINGER, 0).close();
      await(client, SelectionKey.OP_CONNECT);
      assertThatThrownBy(client::finishConnect).isExactlyInstanceOf(SocketException.class);
    }
  }

  public void aClosedConnectionHoldsItsPort() throws Exception {
    SocketAddress address;
    try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
        SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
      address = server.getLocalAddress();
      server.accept().close();
      assertThat(client.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
    try (ServerSocketChannel again = ServerSocketChannel.open().setOption(SO_REUSEADDR, false)) {
      assertThatThrownBy(() -> again.bind(address)).isInstanceOf(BindException.class);
      again.setOption(SO_REUSEADDR, true).bind(address);
    }
  }

  public void listenersShareAPortIfAllAskTo() throws Exception {
    try (ServerSocketChannel first = ServerSocketChannel.open().setOption(SO_REUSEPORT, true);
        ServerSocketChannel second = ServerSocketChannel.open()) {
      SocketAddress address = first.bind(ANY_PORT).getLocalAddress();
      assertThatThrownBy(() -> second.bind(address)).isInstanceOf(BindException.class);
      second.setOption(SO_REUSEPORT, true).bind(address);
    }
  }

  public void aBoundSourceAddressIsKept() throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
        SocketChannel client = SocketChannel.open().bind(new InetSocketAddress("127.0.0.2", 0))) {
      client.connect(server.getLocalAddress());
      try (SocketChannel accepted = server.accept()) {
        assertThat(accepted.socket().getInetAddress().getHostAddress()).isEqualTo("127.0.0.2");
      }
    }
  }

  public void aDatagramThatNobodyTakesIsRefused() throws Exception {
    try (DatagramChannel deaf = DatagramChannel.open().bind(ANY_PORT);
        DatagramChannel sender = DatagramChannel.open().bind(ANY_PORT)) {
      // It keeps the port from other programs, and hears only itself.
      deaf.connect(deaf.getLocalAddress());
      sender.connect(deaf.getLocalAddress()).write(ByteBuffer.allocate(1));
      assertThatThrownBy(() -> sender.read(ByteBuffer.allocate(1)))
          .isInstanceOf(PortUnreachableException.class);
    }
  }

  public void aUnixDomainSocketCarriesAStream() throws Exception {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
    try (ServerSocketChannel server = ServerSocketChannel.open(UNIX).bind(address);
        SocketChannel client = SocketChannel.open(address);
        SocketChannel accepted = server.accept()) {
      assertThat(accepted.getLocalAddress()).isEqualTo(address);
      assertThat(accepted.getRemoteAddress()).isEqualTo(UnixDomainSocketAddress.of(""));
      assertThat(accepted.getOption(ExtendedSocketOptions.SO_PEERCRED).user())
          .isEqualTo(Files.getOwner(address.getPath()));
      Running writer = start(() -> client.write(ByteBuffer.allocate(1 << 20)));
      for (ByteBuffer all = ByteBuffer.allocate(1 << 20); all.hasRemaining(); ) {
        assertThat(accepted.read(all)).isPositive();
      }
      writer.finish();
      client.close();
      await(accepted, SelectionKey.OP_READ);
      assertThat(accepted.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
  }

  public void aUnixDomainSocketLeavesItsFileBehind() throws Exception {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
    assertThatThrownBy(() -> SocketChannel.open(address)).hasMessage("No such file or directory");
    ServerSocketChannel.open(UNIX).bind(address).close();
    assertThat(Files.readAttributes(address.getPath(), BasicFileAttributes.class).isOther())
        .isTrue();
    assertThatThrownBy(() -> SocketChannel.open(address)).isInstanceOf(ConnectException.class);
    try (ServerSocketChannel again = ServerSocketChannel.open(UNIX)) {
      assertThatThrownBy(() -> again.bind(address)).isInstanceOf(BindException.class);
      Files.delete(address.getPath());
      again.bind(address);
    }
  }

  public void aUnixDomainConnectWaitsForRoomInTheBacklog() throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open(UNIX).bind(null, 1)) {
      UnixDomainSocketAddress address = (UnixDomainSocketAddress) server.getLocalAddress();
      Running clients =
          start(
              () -> {
                for (int i = 0; i < 5; i++) {
                  SocketChannel.open(address).close();
                }
              });
      for (int i = 0; i < 5; i++) {
        server.accept().close();
      }
      clients.finish();
      Files.delete(address.getPath());
    }
  }
}
