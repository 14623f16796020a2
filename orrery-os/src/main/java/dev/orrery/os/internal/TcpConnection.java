package dev.orrery.os.internal;

import static dev.orrery.os.internal.SocketOptions.SO_KEEPALIVE;
import static dev.orrery.os.internal.SocketOptions.TCP_KEEPCNT;
import static dev.orrery.os.internal.SocketOptions.TCP_KEEPIDLE;
import static dev.orrery.os.internal.SocketOptions.TCP_KEEPINTVL;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.orrery.os.internal.TcpTimer.Purpose;
import org.jspecify.annotations.Nullable;

/**
 * One end of a TCP connection: the protocol beneath a {@link TcpSocket}, which it outlives.
 *
 * <p>It guarantees that bytes arrive in order and once, until the connection ends. While the links
 * are whole it sends nothing but data, and an {@link Packet.Ack} for each half of a window that is
 * read; an idle one has no timer unless it is kept alive. When told that an acknowledgement is
 * missing, it probes with Linux's back-off, holds new data back, and on an answer sends again what
 * has not arrived. It omits congestion control, Nagle's algorithm and urgent data.
 */
final class TcpConnection {
  private enum State {
    CONNECTING,
    /** It has answered a {@link Packet.Connect}, and heard nothing else. */
    ACCEPTING,
    ESTABLISHED,
    /** Refused, reset or timed out. */
    ABORTED
  }

  final TcpSocket socket;
  final Tcp.Ends ends;
  final ByteQueue input = new ByteQueue();

  private final Tcp tcp;
  private final SendQueue output = new SendQueue();
  private final TcpTimer timer;
  private State state = State.CONNECTING;

  /** How much of the peer's stream has arrived. */
  private long received;

  /** The offset up to which the peer has been told that there is room. */
  private long advertised;

  private long lastActive;
  private long expiresAt = Kernel.NEVER;
  private boolean outputClosed;
  private boolean peerClosed;
  private boolean peerClosedFirst;

  /** Whether its socket has been closed. */
  private boolean orphan;

  /** Whether somebody waits to hear that everything has arrived. */
  private boolean lingering;

  TcpConnection(TcpSocket socket, Tcp.Ends ends) {
    this.socket = socket;
    this.ends = ends;
    this.tcp = socket.stack.tcp;
    this.timer = tcp.newTimer(this::timerExpired);
    this.advertised = window();
  }

  // State

  boolean isConnecting() {
    return state == State.CONNECTING;
  }

  /** Whether a {@link Packet.Connect} could still be a part of its own beginning. */
  boolean isHandshaking() {
    return state == State.CONNECTING || state == State.ACCEPTING;
  }

  boolean isAborted() {
    return state == State.ABORTED;
  }

  /** Whether both directions have ended in the ordinary way. */
  boolean isFinished() {
    return peerClosed && outputClosed && isDrained();
  }

  boolean hasPeerClosed() {
    return peerClosed;
  }

  boolean isOutputClosed() {
    return outputClosed;
  }

  boolean isOrphan() {
    return orphan;
  }

  /** Only the end that closed first has to wait in {@code TIME_WAIT}. */
  boolean holdsPort() {
    return !(peerClosedFirst && isFinished());
  }

  long expiresAt() {
    return expiresAt;
  }

  /** How many bytes wait to be sent. */
  int waiting() {
    return output.waiting();
  }

  /** Whether all that it had to send is known to have arrived, or never will. */
  boolean isSettled() {
    return output.isAcknowledged();
  }

  private boolean isDrained() {
    return output.waiting() == 0 && timer.purpose() != Purpose.RETRANSMIT;
  }

  // What its socket asks for

  Packet.Connect connectPacket() {
    return new Packet.Connect(near(), far(), (int) advertised);
  }

  void connect() {
    tcp.add(this);
    timer.start(Purpose.CONNECT);
    send(connectPacket());
  }

  void accept(Packet.Connect connect) {
    state = State.ACCEPTING;
    tcp.add(this);
    output.allowUpTo(connect.window());
    lastActive = tcp.now();
    updateTimer();
    send(new Packet.Accept(near(), far(), (int) advertised));
  }

  Packet.Data dataPacket(String bytes) {
    return new Packet.Data(near(), far(), output.end(), bytes);
  }

  void write(Packet.Data whole) {
    String bytes = whole.bytes();
    for (int done = 0; done < bytes.length(); ) {
      int part = tcp.segmentLength(bytes.length() - done);
      output.add(part == bytes.length() ? whole : dataPacket(bytes.substring(done, done + part)));
      done += part;
    }
    flush();
  }

  int read(byte[] into, int offset, int length) {
    int count = input.take(into, offset, length);
    if (limit() - advertised >= window() / 2 && !peerClosed && !isAborted()) {
      acknowledge();
    }
    return count;
  }

  Packet.Close closePacket() {
    return new Packet.Close(near(), far(), output.end());
  }

  void closeOutput() {
    outputClosed = true;
    output.add(closePacket());
    flush();
  }

  /** Goes on alone, now that its socket is closed and its output too. */
  void abandon(boolean linger) {
    orphan = true;
    lingering = linger;
    if (!isAborted()) {
      updateTimer();
      confirmIfLingering();
    }
  }

  Packet.Reset resetPacket() {
    return new Packet.Reset(near(), far());
  }

  /** Ends at once, drops what is not yet sent, and tells the peer. */
  void abort(@Nullable Errno reason) {
    end(reason);
    send(resetPacket());
  }

  void keepAliveChanged() {
    if (timer.purpose() == Purpose.KEEP_ALIVE) {
      timer.stop();
    }
    lastActive = tcp.now();
    updateTimer();
  }

  // What comes from the network

  void receive(Packet packet) {
    socket.edge();
    if (packet instanceof Packet.Reset || packet instanceof Packet.Refusal) {
      reset();
    } else if (state == State.CONNECTING) {
      receiveWhileConnecting(packet);
    } else if (packet instanceof Packet.Connect) {
      send(new Packet.Accept(near(), far(), (int) advertised));
    } else if (!(packet instanceof Packet.Accept)) {
      state = State.ESTABLISHED;
      noteActivity();
      if (packet instanceof Packet.Piece piece) {
        receivePiece(piece);
      } else if (packet instanceof Packet.Ack ack) {
        receiveAck(ack);
      } else {
        acknowledge();
      }
    }
  }

  /** Anything else was sent after an answer that got lost, and will be sent again. */
  private void receiveWhileConnecting(Packet packet) {
    if (packet instanceof Packet.Accept accept) {
      establish(accept.window());
    } else if (packet instanceof Packet.Connect crossing) {
      // Both ends connect at once, as a socket does that picks the port which it dials.
      establish(crossing.window());
      send(new Packet.Accept(near(), far(), (int) advertised));
    }
  }

  private void establish(int peerWindow) {
    state = State.ESTABLISHED;
    output.allowUpTo(peerWindow);
    lastActive = tcp.now();
    timer.stop();
    updateTimer();
  }

  private void receivePiece(Packet.Piece piece) {
    if (piece.offset() != received) {
      // It is a copy, or follows a gap that its sender will hear of.
      return;
    } else if (!(piece instanceof Packet.Data data)) {
      peerClosed = true;
      peerClosedFirst = !outputClosed;
      expiresAt = Kernel.NEVER;
      updateTimer();
    } else if (outputClosed && (orphan || socket.isInputShut())) {
      // The data is not acknowledged, so its sender asks again if this answer is lost.
      end(Errno.ECONNRESET);
      send(new Packet.Refusal(near(), far()));
    } else {
      input.add(data.bytes());
    }
    received = piece.end();
  }

  private void receiveAck(Packet.Ack ack) {
    output.acknowledge(ack.received());
    output.allowUpTo(ack.limit());
    if (timer.purpose() == Purpose.RETRANSMIT) {
      timer.stop();
      output.rewind();
    }
    timer.answered();
    flush();
  }

  /** Takes a reset. A peer that had already closed is said to have broken the pipe. */
  void reset() {
    if (isFinished()) {
      end(null);
    } else if (state == State.CONNECTING) {
      end(Errno.ECONNREFUSED);
    } else {
      end(peerClosed && !outputClosed ? Errno.EPIPE : Errno.ECONNRESET);
    }
  }

  void unacknowledged() {
    if (state != State.CONNECTING && timer.purpose() != Purpose.RETRANSMIT) {
      expiresAt = Kernel.NEVER;
      timer.start(Purpose.RETRANSMIT);
    }
  }

  // Sending

  private void flush() {
    // What is written in the moment before the first time-out still goes out, as on Linux.
    if (timer.purpose() == Purpose.RETRANSMIT && timer.unanswered() > 0) {
      return;
    }
    boolean sentAny = false;
    for (Packet next = output.takeSendable(); next != null; next = output.takeSendable()) {
      sentAny = true;
      send(next);
    }
    if (sentAny && timer.purpose() == Purpose.WINDOW) {
      timer.stop();
    }
    updateTimer();
    if (sentAny) {
      noteActivity();
      confirmIfLingering();
    }
  }

  private void confirmIfLingering() {
    if (lingering && isDrained() && !isSettled()) {
      probe();
    }
  }

  private void acknowledge() {
    advertised = Math.max(advertised, limit());
    send(new Packet.Ack(near(), far(), received, advertised));
  }

  private void probe() {
    send(new Packet.Probe(near(), far()));
  }

  /** On loopback the answer has been handled when this returns, so it comes last in any change. */
  private void send(Packet packet) {
    socket.stack.send(ends.near().ip(), ends.far().ip(), packet);
  }

  // Timers

  private void noteActivity() {
    lastActive = tcp.now();
    if (timer.purpose() == Purpose.KEEP_ALIVE && timer.unanswered() > 0) {
      timer.start(Purpose.KEEP_ALIVE, keepAliveDue());
    }
  }

  /** Sets the timer for what the connection now waits for, unless that is an answer. */
  private void updateTimer() {
    Purpose present = timer.purpose();
    if (isAborted() || present == Purpose.CONNECT || present == Purpose.RETRANSMIT) {
      return;
    } else if (output.waiting() > 0) {
      if (present != Purpose.WINDOW) {
        timer.start(Purpose.WINDOW);
      }
    } else if (!orphan && !isFinished() && socket.isOn(SO_KEEPALIVE)) {
      if (present != Purpose.KEEP_ALIVE) {
        timer.start(Purpose.KEEP_ALIVE, keepAliveDue());
      }
    } else {
      timer.stop();
      if (orphan && expiresAt == Kernel.NEVER) {
        expiresAt = tcp.keepForAWhile(this);
      }
    }
  }

  private void timerExpired() {
    if (timer.purpose() == Purpose.KEEP_ALIVE) {
      keepAlive();
    } else if (timer.givesUp(orphan) && orphan && timer.purpose() == Purpose.WINDOW) {
      abort(null);
    } else if (timer.givesUp(orphan)) {
      end(Errno.ETIMEDOUT);
    } else if (state == State.CONNECTING) {
      timer.backOff();
      send(connectPacket());
    } else {
      timer.backOff();
      probe();
    }
  }

  private void keepAlive() {
    if (timer.unanswered() == 0 && tcp.now() < keepAliveDue()) {
      timer.start(Purpose.KEEP_ALIVE, keepAliveDue());
    } else if (timer.unanswered() >= socket.option(TCP_KEEPCNT)) {
      abort(Errno.ETIMEDOUT);
    } else {
      timer.retryIn(SECONDS.toNanos(socket.option(TCP_KEEPINTVL)));
      probe();
    }
  }

  private long keepAliveDue() {
    return lastActive + SECONDS.toNanos(socket.option(TCP_KEEPIDLE));
  }

  private void end(@Nullable Errno reason) {
    state = State.ABORTED;
    socket.error = reason;
    output.discard();
    timer.stop();
    tcp.remove(this);
  }

  private int window() {
    return socket.receiveBuffer / 2;
  }

  /** The offset up to which there is room now. */
  private long limit() {
    return received - input.size() + window();
  }

  private int near() {
    return ends.near().port();
  }

  private int far() {
    return ends.far().port();
  }
}
