package dev.orrery.jvm.internal.net;

import dev.orrery.jvm.internal.os.Internals;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A TCP socket, with Linux's behaviour where systems differ. It has partial reads and writes,
 * back-pressure, half-close, refusal and reset. It has no keep-alives and no urgent data, and a
 * connection that is stalled never times out by itself.
 */
final class TcpSocket extends Endpoint {
  private enum State {
    NEW,
    LISTENING,
    CONNECTING,
    CONNECTED,
    /** Refused, timed out or reset. */
    BROKEN
  }

  /** Linux gives up after six attempts. */
  private static final long CONNECT_NANOS = 127_000_000_000L;

  private static final int PEER_BUFFER = 1 << 16;
  private static final int LARGEST_BUFFER = 1 << 22;

  long connectDeadline;

  private final ByteQueue received = new ByteQueue();
  private final Deque<TcpSocket> backlog = new ArrayDeque<>();
  private State state = State.NEW;
  private @Nullable String connectFailure;

  /** Bytes written that the reader has not yet made room for. */
  private int unacknowledged;

  /** Bytes read that the writer has not yet been told of. */
  private int unreported;

  private boolean peerClosed;
  private boolean inputShut;
  private boolean outputShut;

  TcpSocket(Sockets sockets) {
    super(sockets);
  }

  boolean isListening() {
    return state == State.LISTENING;
  }

  void listen() throws IOException {
    sockets.bindIfUnbound(this);
    state = State.LISTENING;
  }

  /** Takes a new connection, which the kernel completes before anybody accepts it. */
  void incoming(int from, int to, Packet.Connect packet) {
    TcpSocket accepted = new TcpSocket(sockets);
    accepted.options.putAll(options);
    accepted.localAddress = to;
    accepted.localPort = packet.to();
    accepted.remoteAddress = from;
    accepted.remotePort = packet.from();
    accepted.state = State.CONNECTED;
    backlog.add(accepted);
    sockets.opened(accepted);
    accepted.send(new Packet.Accept(packet.to(), packet.from()));
  }

  @Nullable TcpSocket accept() {
    return backlog.poll();
  }

  @Override
  boolean connect(int address, int port) throws IOException {
    remoteAddress = sockets.route(address, port);
    remotePort = port;
    sockets.bindIfUnbound(this);
    localAddress = sockets.sourceFor(remoteAddress);
    state = State.CONNECTING;
    connectDeadline = sockets.process.scheduler.after(CONNECT_NANOS);
    sockets.opened(this);
    sockets.connecting.add(this);
    send(new Packet.Connect(localPort, remotePort));
    return false;
  }

  /** Whether connecting has succeeded. Throws if it has failed. */
  boolean finishConnect() throws IOException {
    if (connectFailure != null) {
      throw new ConnectException(connectFailure);
    }
    return state != State.CONNECTING;
  }

  void receive(Packet packet) {
    switch (packet) {
      case Packet.Accept _ -> {
        state = State.CONNECTED;
        sockets.connecting.remove(this);
      }
      case Packet.Data data -> received.add(data.bytes());
      case Packet.Window window -> unacknowledged -= window.bytes();
      case Packet.Close _ -> peerClosed = true;
      default -> breakOff("Connection refused");
    }
  }

  /** Ends the connection at this end. The reason shows only if it was still being made. */
  void breakOff(String reason) {
    if (state == State.CONNECTING) {
      connectFailure = reason;
    }
    state = State.BROKEN;
    sockets.closed(this);
  }

  @Override
  public int events() {
    return switch (state) {
      case NEW -> WRITABLE | HUNG_UP;
      case LISTENING -> backlog.isEmpty() ? 0 : READABLE;
      case CONNECTING -> 0;
      case BROKEN -> READABLE | WRITABLE | FAILED | HUNG_UP;
      case CONNECTED ->
          (received.size() > 0 || peerClosed || inputShut ? READABLE : 0)
              | (room() > 0 || outputShut ? WRITABLE : 0);
    };
  }

  @Override
  public long available() {
    return received.size();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (received.size() > 0) {
      int count = received.take(into, offset, length);
      unreported += count;
      if (unreported >= PEER_BUFFER / 2 && state == State.CONNECTED) {
        Packet window = new Packet.Window(localPort, remotePort, unreported);
        unreported = 0;
        send(window);
      }
      return count;
    } else if (peerClosed || inputShut) {
      return END;
    } else if (state == State.BROKEN) {
      throw (IOException) Internals.create("sun.net.ConnectionResetException", "Connection reset");
    }
    return WOULD_BLOCK;
  }

  @Override
  public int write(byte[] bytes, int offset, int length) throws IOException {
    return put(bytes, offset, Math.min(length, room()));
  }

  @Override
  public int writeWhole(byte[] bytes) throws IOException {
    return put(bytes, 0, room() > 0 ? bytes.length : 0);
  }

  private int put(byte[] bytes, int offset, int length) throws IOException {
    if (state != State.CONNECTED || outputShut) {
      throw new IOException(
          state == State.BROKEN && !peerClosed ? "Connection reset by peer" : "Broken pipe");
    } else if (length <= 0) {
      return WOULD_BLOCK;
    }
    unacknowledged += length;
    for (int done = 0; done < length && state == State.CONNECTED; ) {
      int part = sockets.segmentLength(length - done);
      send(new Packet.Data(localPort, remotePort, ByteQueue.pack(bytes, offset + done, part)));
      done += part;
    }
    if (room() <= 0) {
      sockets.probeLater(this);
    }
    return length;
  }

  /** Sends an empty segment, and more later, for as long as the peer makes no room. */
  void probe() {
    if (state == State.CONNECTED && !outputShut && room() <= 0) {
      sockets.probeLater(this);
      send(new Packet.Data(localPort, remotePort, ""));
    }
  }

  private int room() {
    return Math.min(option(SEND_BUFFER), LARGEST_BUFFER) + PEER_BUFFER - unacknowledged;
  }

  void shutdown(boolean input, boolean output) {
    inputShut |= input;
    if (output && !outputShut && state == State.CONNECTED) {
      send(new Packet.Close(localPort, remotePort));
    }
    outputShut |= output;
  }

  /** What the other end gets when this one is closed, if anything. */
  @Nullable Packet farewell() {
    if (received.size() > 0 || option(LINGER) == 0 || state == State.CONNECTING) {
      return new Packet.Reset(localPort, remotePort);
    }
    return outputShut ? null : new Packet.Close(localPort, remotePort);
  }

  @Override
  public void close() {
    Packet farewell = state == State.CONNECTED || state == State.CONNECTING ? farewell() : null;
    if (farewell != null) {
      send(farewell);
    }
    for (TcpSocket unaccepted : backlog) {
      unaccepted.options.put(LINGER, 0);
      unaccepted.close();
    }
    state = State.BROKEN;
    sockets.closed(this);
    sockets.unbind(this);
  }

  private void send(Packet packet) {
    sockets.send(localAddress, remoteAddress, packet);
  }
}
