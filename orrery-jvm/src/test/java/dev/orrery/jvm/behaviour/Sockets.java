package dev.orrery.jvm.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Sockets, channels and selectors, each case against a loopback server of its own. */
@SuppressWarnings({"AddressSelection", "try"})
public final class Sockets extends Suite {
  /** The key store that the TLS case expects in its folder, and its password. */
  public static final String KEYS = "keys.p12";

  public static final String PASSWORD = "for-tests";

  private static final InetAddress HERE = InetAddress.getLoopbackAddress();
  private static final InetSocketAddress ANY_PORT = new InetSocketAddress(HERE, 0);

  private record Pair(Socket near, Socket far) implements Closeable {
    static Pair open() throws IOException {
      try (ServerSocket server = new ServerSocket(0, 5, HERE)) {
        Socket near = new Socket(HERE, server.getLocalPort());
        return new Pair(near, server.accept());
      }
    }

    @Override
    public void close() throws IOException {
      near.close();
      far.close();
    }
  }

  private record Channels(SocketChannel near, SocketChannel far) implements Closeable {
    static Channels open() throws IOException {
      try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT)) {
        SocketChannel near = SocketChannel.open(server.getLocalAddress());
        return new Channels(near, server.accept());
      }
    }

    @Override
    public void close() throws IOException {
      near.close();
      far.close();
    }
  }

  public void halfClose() throws Exception {
    try (Pair pair = Pair.open()) {
      assertThat(pair.far.getRemoteSocketAddress()).isEqualTo(pair.near.getLocalSocketAddress());
      pair.near.getOutputStream().write("ask".getBytes(UTF_8));
      pair.near.shutdownOutput();
      assertThat(pair.far.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("ask");
      pair.far.getOutputStream().write("answer".getBytes(UTF_8));
      pair.far.close();
      assertThat(pair.near.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("answer");
    }
  }

  public void aLargeStreamArrivesWhole() throws Exception {
    byte[] sent = new byte[1_000_000];
    new Random(1).nextBytes(sent);
    try (Channels pair = Channels.open()) {
      Running writer =
          start(() -> assertThat(pair.near.write(ByteBuffer.wrap(sent))).isEqualTo(sent.length));
      assertThat(Arrays.equals(pair.far.socket().getInputStream().readNBytes(sent.length), sent))
          .isTrue();
      writer.finish();
    }
  }

  public void refusalAndAddressInUse() throws Exception {
    // A port that is bound and not listening refuses, and no other program can take it meanwhile.
    try (Socket bound = new Socket()) {
      bound.bind(ANY_PORT);
      assertThatThrownBy(() -> new Socket(HERE, bound.getLocalPort()))
          .isInstanceOf(ConnectException.class)
          .hasMessageContaining("Connection refused");
    }
    try (ServerSocket server = new ServerSocket(0, 5, HERE)) {
      assertThatThrownBy(() -> new ServerSocket(server.getLocalPort(), 5, HERE))
          .isInstanceOf(BindException.class);
    }
  }

  public void timeOuts() throws Exception {
    try (Pair pair = Pair.open();
        ServerSocket server = new ServerSocket(0, 5, HERE)) {
      pair.near.setSoTimeout(5);
      server.setSoTimeout(5);
      assertThatThrownBy(pair.near.getInputStream()::read)
          .isInstanceOf(SocketTimeoutException.class);
      assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  public void anAbortiveCloseResets() throws Exception {
    try (Pair pair = Pair.open()) {
      pair.far.setSoLinger(true, 0);
      pair.far.close();
      assertThatThrownBy(pair.near.getInputStream()::read)
          .isInstanceOf(SocketException.class)
          .hasMessage("Connection reset");
    }
  }

  public void writingToAClosedPeerFails() throws Exception {
    try (Pair pair = Pair.open()) {
      pair.far.close();
      assertThatThrownBy(
              () -> {
                while (true) {
                  pair.near.getOutputStream().write(1);
                }
              })
          .isInstanceOf(SocketException.class);
    }
  }

  public void closingEndsABlockedCall() throws Exception {
    for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      try (Pair pair = Pair.open();
          Channels channels = Channels.open()) {
        InputStream in = pair.near.getInputStream();
        Running reader =
            start(kind, () -> assertThatThrownBy(in::read).isInstanceOf(SocketException.class));
        Running other =
            start(
                kind,
                () ->
                    assertThatThrownBy(() -> channels.near.read(ByteBuffer.allocate(1)))
                        .isInstanceOf(ClosedChannelException.class));
        reader.thread().join(5);
        pair.near.close();
        channels.near.close();
        reader.finish();
        other.finish();
      }
    }
  }

  public void anInterruptClosesAChannel() throws Exception {
    try (Channels pair = Channels.open()) {
      Running reader =
          start(
              () ->
                  assertThatThrownBy(() -> pair.near.read(ByteBuffer.allocate(1)))
                      .isInstanceOf(ClosedByInterruptException.class));
      reader.thread().join(5);
      reader.thread().interrupt();
      reader.finish();
      assertThat(pair.far.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
  }

  public void backPressure() throws Exception {
    try (Channels pair = Channels.open();
        Selector selector = Selector.open()) {
      pair.near.configureBlocking(false);
      long written = 0;
      for (int count = 1; count > 0; written += count) {
        count = pair.near.write(ByteBuffer.allocate(50_000));
      }
      pair.near.register(selector, SelectionKey.OP_WRITE);
      pair.far.socket().getInputStream().skipNBytes(written);
      assertThat(selector.select(60_000)).isEqualTo(1);
    }
  }

  public void aSelectorSeesAConnectionThrough() throws Exception {
    try (Selector selector = Selector.open();
        ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
        SocketChannel client = SocketChannel.open()) {
      SelectionKey accepting =
          server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      assertThat(selector.selectNow() + selector.select(2)).isZero();
      client.configureBlocking(false);
      client.setOption(StandardSocketOptions.TCP_NODELAY, true);
      client.connect(server.getLocalAddress());
      selector.select();
      assertThat(accepting.isAcceptable()).isTrue();
      try (SocketChannel accepted = server.accept()) {
        assertThat(client.finishConnect()).isTrue();
        assertThat(client.getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
        SelectionKey reading = client.register(selector, SelectionKey.OP_READ);
        accepted.write(new ByteBuffer[] {UTF_8.encode("sca"), UTF_8.encode("tter")});
        selector.select();
        assertThat(reading.isReadable()).isTrue();
        ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocate(10)};
        assertThat(client.read(parts)).isEqualTo(7);
        assertThat(UTF_8.decode(parts[1].flip()).toString()).isEqualTo("atter");
      }
    }
  }

  public void wakeUpsAndPipes() throws Exception {
    Pipe pipe = Pipe.open();
    try (Selector selector = Selector.open()) {
      pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
      Running waker = start(selector::wakeup);
      assertThat(selector.select()).isZero();
      waker.finish();
      Running writer = start(() -> pipe.sink().write(ByteBuffer.allocate(3)));
      assertThat(selector.select()).isEqualTo(1);
      writer.finish();
      pipe.sink().close();
      assertThat(pipe.source().read(ByteBuffer.allocate(9))).isEqualTo(3);
      assertThat(pipe.source().read(ByteBuffer.allocate(9))).isEqualTo(-1);
    }
  }

  public void asynchronousChannels() throws Exception {
    try (AsynchronousServerSocketChannel server =
            AsynchronousServerSocketChannel.open().bind(ANY_PORT);
        AsynchronousSocketChannel client = AsynchronousSocketChannel.open()) {
      Future<AsynchronousSocketChannel> accepted = server.accept();
      client.connect(server.getLocalAddress()).get();
      Future<Integer> read = accepted.get().read(ByteBuffer.allocate(1));
      client.write(ByteBuffer.allocate(1)).get();
      assertThat(read.get()).isEqualTo(1);
      Future<Integer> pending = client.read(ByteBuffer.allocate(1));
      client.close();
      assertThatThrownBy(pending::get).hasCauseInstanceOf(AsynchronousCloseException.class);
      accepted.get().close();
    }
  }

  public void datagrams() throws Exception {
    try (DatagramSocket near = new DatagramSocket(ANY_PORT);
        DatagramChannel far = DatagramChannel.open().bind(ANY_PORT)) {
      near.send(new DatagramPacket("too long".getBytes(UTF_8), 8, far.getLocalAddress()));
      ByteBuffer small = ByteBuffer.allocate(3);
      assertThat(far.receive(small)).isEqualTo(near.getLocalSocketAddress());
      far.connect(near.getLocalSocketAddress()).write(small.flip());
      DatagramPacket answer = new DatagramPacket(new byte[10], 10);
      near.receive(answer);
      assertThat(new String(answer.getData(), 0, answer.getLength(), UTF_8)).isEqualTo("too");
      near.setSoTimeout(2);
      assertThatThrownBy(() -> near.receive(answer)).isInstanceOf(SocketTimeoutException.class);
    }
  }

  public void namesAndInterfaces() throws Exception {
    assertThat(InetAddress.getByName("localhost").isLoopbackAddress()).isTrue();
    assertThat(NetworkInterface.getByInetAddress(HERE).isLoopback()).isTrue();
  }

  public void tls() throws Exception {
    KeyStore store = KeyStore.getInstance(folder.resolve(KEYS).toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    try (ServerSocket server = tls.getServerSocketFactory().createServerSocket(0, 5, HERE)) {
      Running echo =
          start(
              () -> {
                try (Socket accepted = server.accept()) {
                  accepted.getOutputStream().write(accepted.getInputStream().readNBytes(6));
                }
              });
      try (Socket client = tls.getSocketFactory().createSocket(HERE, server.getLocalPort())) {
        client.getOutputStream().write("secret".getBytes(UTF_8));
        assertThat(client.getInputStream().readNBytes(6)).asString(UTF_8).isEqualTo("secret");
      }
      echo.finish();
    }
  }

  public void http() throws Exception {
    HttpServer server = HttpServer.create(ANY_PORT, 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(exchange.getRequestURI().getPath().getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/path");
    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      assertThat(
              client
                  .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                  .body())
          .isEqualTo("/path");
      assertThat(
              client
                  .sendAsync(
                      HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                  .get(1, TimeUnit.MINUTES)
                  .body())
          .isEqualTo("/path");
      HttpURLConnection old = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
      assertThat(old.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("/path");
    } finally {
      server.stop(0);
    }
  }
}
