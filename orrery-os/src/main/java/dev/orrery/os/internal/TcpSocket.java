package dev.orrery.os.internal;

import static dev.orrery.os.internal.DescriptorCalls.END_OF_FILE;
import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static dev.orrery.os.internal.Poll.FAILED;
import static dev.orrery.os.internal.Poll.HUNG_UP;
import static dev.orrery.os.internal.Poll.READABLE;
import static dev.orrery.os.internal.Poll.WRITABLE;
import static dev.orrery.os.internal.SocketOptions.SO_LINGER;
import static dev.orrery.os.internal.SocketOptions.SO_SNDBUF;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A TCP socket, with Linux's behaviour where systems differ.
 *
 * <p>It guarantees that bytes arrive in order and once, until the connection ends. It has partial
 * reads and writes, back-pressure, half-close, refusal, reset and a time-out on connecting. It
 * omits keep-alives, urgent data, a limit on the backlog and {@code TIME_WAIT}, and a connection
 * that is stalled never times out by itself.
 */
final class TcpSocket extends Socket {
  private enum State {
    NEW,
    LISTENING,
    CONNECTING,
    CONNECTED,
    /** Refused, timed out or reset. */
    BROKEN
  }

  private static final int PEER_BUFFER = 1 << 16;
  private static final int LARGEST_BUFFER = 1 << 22;

  /** The process that opened it, or that listens for it. */
  final DescriptorTable owner;

  private final ByteQueue received = new ByteQueue();
  private final Deque<TcpSocket> backlog = new ArrayDeque<>();
  private State state = State.NEW;
  private @Nullable Errno connectFailure;

  /** Bytes written that the reader has not yet made room for. */
  private int unacknowledged;

  /** Bytes read that the writer has not yet been told of. */
  private int unreported;

  private boolean peerClosed;
  private boolean inputShut;
  private boolean outputShut;

  TcpSocket(IpStack stack, DescriptorTable owner) {
    super(stack);
    this.owner = owner;
  }

  boolean isListening() {
    return state == State.LISTENING;
  }

  void listen() throws ErrnoException {
    stack.bindIfUnbound(this);
    state = State.LISTENING;
    stack.startListening(this);
  }

  /** Takes a new connection, which the kernel completes before anybody accepts it. */
  void incoming(int from, int to, Packet.Connect packet) {
    TcpSocket accepted = new TcpSocket(stack, owner);
    accepted.options.putAll(options);
    accepted.localAddress = to;
    accepted.localPort = packet.to();
    accepted.remoteAddress = from;
    accepted.remotePort = packet.from();
    accepted.state = State.CONNECTED;
    backlog.add(accepted);
    stack.addConnection(accepted);
    accepted.send(new Packet.Accept(packet.to(), packet.from()));
  }

  @Nullable TcpSocket accept() {
    return backlog.poll();
  }

  @Override
  boolean connect(int address, int port) throws ErrnoException {
    remoteAddress = stack.route(address);
    remotePort = port;
    stack.bindIfUnbound(this);
    localAddress = stack.sourceFor(remoteAddress);
    state = State.CONNECTING;
    stack.addConnection(this);
    stack.startConnecting(this);
    send(new Packet.Connect(localPort, remotePort));
    return false;
  }

  /** Whether connecting has succeeded. Throws if it has failed. */
  boolean finishConnect() throws ErrnoException {
    if (connectFailure != null) {
      throw new ErrnoException(connectFailure);
    }
    return state != State.CONNECTING;
  }

  void receive(Packet packet) {
    if (packet instanceof Packet.Data data) {
      received.add(data.bytes());
    } else if (packet instanceof Packet.Window window) {
      unacknowledged -= window.bytes();
    } else if (packet instanceof Packet.Accept) {
      state = State.CONNECTED;
      stack.cancelConnectTimeout(this);
    } else if (packet instanceof Packet.Close) {
      peerClosed = true;
    } else {
      abort(Errno.ECONNREFUSED);
    }
  }

  /** Ends the connection at this end. The reason shows only if it was still being made. */
  void abort(Errno reason) {
    if (state == State.CONNECTING) {
      connectFailure = reason;
    }
    state = State.BROKEN;
    stack.removeConnection(this);
  }

  @Override
  int events() {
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
  long available() {
    return received.size();
  }

  @Override
  int read(byte[] into, int offset, int length) throws ErrnoException {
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
      return END_OF_FILE;
    } else if (state == State.BROKEN) {
      throw new ErrnoException(Errno.ECONNRESET);
    }
    return WOULD_BLOCK;
  }

  @Override
  int write(byte[] bytes, int offset, int length) throws ErrnoException {
    return put(bytes, offset, Math.min(length, room()));
  }

  @Override
  int writeWhole(byte[] bytes) throws ErrnoException {
    return put(bytes, 0, room() > 0 ? bytes.length : 0);
  }

  private int put(byte[] bytes, int offset, int length) throws ErrnoException {
    if (state != State.CONNECTED || outputShut) {
      throw new ErrnoException(
          state == State.BROKEN && !peerClosed ? Errno.ECONNRESET : Errno.EPIPE);
    } else if (length <= 0) {
      return WOULD_BLOCK;
    }
    unacknowledged += length;
    for (int done = 0; done < length && state == State.CONNECTED; ) {
      int part = stack.segmentLength(length - done);
      send(new Packet.Data(localPort, remotePort, ByteQueue.pack(bytes, offset + done, part)));
      done += part;
    }
    if (room() <= 0) {
      stack.probeLater(this);
    }
    return length;
  }

  /** Sends an empty segment, and more later, for as long as the peer makes no room. */
  void probe() {
    if (state == State.CONNECTED && !outputShut && room() <= 0) {
      stack.probeLater(this);
      send(new Packet.Data(localPort, remotePort, ""));
    }
  }

  private int room() {
    return Math.min(option(SO_SNDBUF), LARGEST_BUFFER) + PEER_BUFFER - unacknowledged;
  }

  void shutdown(boolean input, boolean output) {
    inputShut |= input;
    if (output && !outputShut && state == State.CONNECTED) {
      send(new Packet.Close(localPort, remotePort));
    }
    outputShut |= output;
  }

  /** What the other end gets when this one is closed, if anything. */
  private @Nullable Packet closingPacket() {
    if (received.size() > 0 || option(SO_LINGER) == 0 || state == State.CONNECTING) {
      return new Packet.Reset(localPort, remotePort);
    }
    return outputShut ? null : new Packet.Close(localPort, remotePort);
  }

  @Override
  void close() {
    Packet last = state == State.CONNECTED || state == State.CONNECTING ? closingPacket() : null;
    if (last != null) {
      send(last);
    }
    for (TcpSocket unaccepted : backlog) {
      unaccepted.options.put(SO_LINGER, 0);
      unaccepted.close();
    }
    state = State.BROKEN;
    stack.removeConnection(this);
    stack.unbind(this);
  }

  private void send(Packet packet) {
    stack.send(localAddress, remoteAddress, packet);
  }
}
