package dev.orrery.os.internal;

import org.jspecify.annotations.Nullable;

/**
 * The system calls of one process for TCP and UDP sockets. {@link DescriptorCalls} reads, writes,
 * polls and closes them. An address that no host has gives {@code ENETUNREACH}.
 */
public final class SocketCalls {
  /** How much of a datagram was read, and who sent it. */
  public record Received(int count, SocketAddress sender) {}

  private final DescriptorTable table;
  private final IpStack stack;
  private final WaitQueue waitQueue;

  SocketCalls(DescriptorTable table, IpStack stack, WaitQueue waitQueue) {
    this.table = table;
    this.stack = stack;
    this.waitQueue = waitQueue;
  }

  /** Opens a TCP socket. */
  public int tcpSocket() {
    return table.add(new TcpSocket(stack, table));
  }

  /** Opens a UDP socket. */
  public int udpSocket() {
    return table.add(new UdpSocket(stack));
  }

  /** Binds a socket. Port zero asks for a free one. */
  public void bind(int fd, SocketAddress address) throws ErrnoException {
    stack.bind(socket(fd), address.ip(), address.port());
  }

  /** Makes a TCP socket take connections. */
  public void listen(int fd) throws ErrnoException {
    tcp(fd).listen();
  }

  /** The descriptor of the oldest waiting connection, or {@link DescriptorCalls#WOULD_BLOCK}. */
  public int accept(int fd) throws ErrnoException {
    TcpSocket accepted = tcp(fd).accept();
    return accepted == null ? DescriptorCalls.WOULD_BLOCK : table.add(accepted);
  }

  /**
   * Connects a socket, and says whether that is done. If not, which is {@code EINPROGRESS}, the
   * socket becomes writable when {@link #finishConnect} has the outcome.
   */
  public boolean connect(int fd, SocketAddress address) throws ErrnoException {
    return socket(fd).connect(address.ip(), address.port());
  }

  /** Whether connecting has succeeded. Throws if it has failed, as {@code SO_ERROR} would tell. */
  public boolean finishConnect(int fd) throws ErrnoException {
    return tcp(fd).finishConnect();
  }

  /** Ends one direction of a connection, or both. */
  public void shutdown(int fd, boolean input, boolean output) throws ErrnoException {
    tcp(fd).shutdown(input, output);
    waitQueue.wakeReady();
  }

  /** getsockname(2). */
  public SocketAddress localAddress(int fd) throws ErrnoException {
    Socket socket = socket(fd);
    return new SocketAddress(socket.localAddress, socket.localPort);
  }

  /** getpeername(2). The port is zero if there is no peer. */
  public SocketAddress remoteAddress(int fd) throws ErrnoException {
    Socket socket = socket(fd);
    return new SocketAddress(socket.remoteAddress, socket.remotePort);
  }

  /** The value of one of the {@link SocketOptions}. */
  public int option(int fd, int option) throws ErrnoException {
    return socket(fd).option(option);
  }

  /** Sets one of the {@link SocketOptions}. */
  public void setOption(int fd, int option, int value) throws ErrnoException {
    socket(fd).options.put(option, value);
  }

  /** Sends a datagram. It never has to wait. */
  public void sendTo(int fd, SocketAddress target, byte[] bytes, int offset, int length)
      throws ErrnoException {
    udp(fd).sendTo(target.ip(), target.port(), bytes, offset, length);
  }

  /** Takes the next datagram and drops what does not fit. Returns null if that would block. */
  public @Nullable Received receiveFrom(int fd, byte[] into, int offset, int length)
      throws ErrnoException {
    return udp(fd).receive(into, offset, length);
  }

  /** Makes a connected UDP socket take datagrams from anywhere again. */
  public void disconnect(int fd) throws ErrnoException {
    udp(fd).remotePort = 0;
  }

  /** Makes a UDP socket take what is sent to a multicast address. */
  public void joinGroup(int fd, int group) throws ErrnoException {
    udp(fd).groups.add(group);
  }

  /** Undoes {@link #joinGroup}. */
  public void leaveGroup(int fd, int group) throws ErrnoException {
    udp(fd).groups.remove(group);
  }

  private Socket socket(int fd) throws ErrnoException {
    return table.get(fd, Socket.class);
  }

  private TcpSocket tcp(int fd) throws ErrnoException {
    return table.get(fd, TcpSocket.class);
  }

  private UdpSocket udp(int fd) throws ErrnoException {
    return table.get(fd, UdpSocket.class);
  }
}
