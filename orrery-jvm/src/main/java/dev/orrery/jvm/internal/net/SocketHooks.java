package dev.orrery.jvm.internal.net;

import static dev.orrery.jvm.internal.os.Internals.UNSAFE;

import dev.orrery.jvm.internal.os.Descriptor;
import dev.orrery.jvm.internal.os.Descriptors;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.Internals;
import dev.orrery.jvm.internal.patch.Hook;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** The system calls beneath sockets and socket channels, which are themselves the JDK's own. */
public final class SocketHooks {
  private static final String NET = "sun/nio/ch/Net.";
  private static final String DATAGRAM = "sun/nio/ch/DatagramChannelImpl.";
  private static final String EXTENDED = "jdk/net/LinuxSocketOptions.";

  // The layout of a sockaddr_in.
  private static final short INET = 2;
  private static final int PORT_AT = 2;
  private static final int ADDRESS_AT = 4;

  // Options of TCP, numbered as in Endpoint.
  private static final int KEEP_IDLE = 6004;
  private static final int KEEP_INTERVAL = 6005;
  private static final int KEEP_PROBES = 6006;

  private SocketHooks() {}

  @Hook(NET + "socket0")
  public static int socket(HostThread caller, boolean preferIpv6, boolean stream, boolean reuse) {
    Sockets sockets = Sockets.of(caller);
    Endpoint socket = stream ? new TcpSocket(sockets) : new UdpSocket(sockets);
    socket.options.put(Endpoint.REUSE_ADDRESS, reuse ? 1 : 0);
    return caller.process.descriptors.add(socket);
  }

  @Hook(NET + "bind0")
  public static void bind(
      HostThread caller,
      FileDescriptor fd,
      boolean preferIpv6,
      boolean exclusive,
      InetAddress address,
      int port)
      throws IOException {
    Sockets.of(caller).bind(socket(caller, fd), Ip.of(address), port);
  }

  @Hook(NET + "listen")
  public static void listen(HostThread caller, FileDescriptor fd) throws IOException {
    tcp(caller, fd).listen();
  }

  @Hook(NET + "accept")
  public static int accept(
      HostThread caller, FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    TcpSocket socket = tcp(caller, fd).accept();
    if (socket == null) {
      return Descriptor.WOULD_BLOCK;
    }
    Descriptors.number(accepted, caller.process.descriptors.add(socket));
    peer[0] = new InetSocketAddress(Ip.plain(socket.remoteAddress), socket.remotePort);
    return 1;
  }

  @Hook(NET + "connect0")
  public static int connect(
      HostThread caller, boolean preferIpv6, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    return socket(caller, fd).connect(Ip.of(address), port) ? 1 : Descriptor.WOULD_BLOCK;
  }

  @Hook(NET + "pollConnect")
  public static boolean pollConnect(HostThread caller, FileDescriptor fd, long millis)
      throws IOException {
    PollHooks.poll(caller, fd, Descriptor.WRITABLE, millis);
    return tcp(caller, fd).finishConnect();
  }

  @Hook("sun/nio/ch/UnixAsynchronousSocketChannelImpl.checkConnect")
  public static void checkConnect(HostThread caller, int fd) throws IOException {
    caller.process.descriptors.get(fd, TcpSocket.class).finishConnect();
  }

  @Hook(NET + "shutdown")
  public static void shutdown(HostThread caller, FileDescriptor fd, int how) throws IOException {
    tcp(caller, fd).shutdown(how != 1, how != 0);
    caller.process.descriptors.changed();
  }

  @Hook(NET + "localPort")
  public static int localPort(HostThread caller, FileDescriptor fd) throws IOException {
    return socket(caller, fd).localPort;
  }

  @Hook(NET + "localInetAddress")
  public static InetAddress localAddress(HostThread caller, FileDescriptor fd) throws IOException {
    return Ip.plain(socket(caller, fd).localAddress);
  }

  @Hook(NET + "remotePort")
  public static int remotePort(HostThread caller, FileDescriptor fd) throws IOException {
    return socket(caller, fd).remotePort;
  }

  @Hook(NET + "remoteInetAddress")
  public static InetAddress remoteAddress(HostThread caller, FileDescriptor fd) throws IOException {
    return Ip.plain(socket(caller, fd).remoteAddress);
  }

  @Hook(NET + "discardOOB")
  public static boolean discardUrgentData(HostThread caller) {
    return false;
  }

  // Options

  @Hook(NET + "getIntOption0")
  public static int option(
      HostThread caller, FileDescriptor fd, boolean convert, int level, int name)
      throws IOException {
    return socket(caller, fd).option(level * 1000 + name);
  }

  @Hook(NET + "setIntOption0")
  public static void setOption(
      HostThread caller, FileDescriptor fd, boolean convert, int level, int name, int value)
      throws IOException {
    socket(caller, fd).options.put(level * 1000 + name, value);
  }

  @Hook(EXTENDED + "setTcpKeepAliveTime0")
  public static void setKeepIdle(HostThread caller, int fd, int value) throws IOException {
    caller.process.descriptors.get(fd, Endpoint.class).options.put(KEEP_IDLE, value);
  }

  @Hook(EXTENDED + "setTcpKeepAliveIntvl0")
  public static void setKeepInterval(HostThread caller, int fd, int value) throws IOException {
    caller.process.descriptors.get(fd, Endpoint.class).options.put(KEEP_INTERVAL, value);
  }

  @Hook(EXTENDED + "setTcpKeepAliveProbes0")
  public static void setKeepProbes(HostThread caller, int fd, int value) throws IOException {
    caller.process.descriptors.get(fd, Endpoint.class).options.put(KEEP_PROBES, value);
  }

  @Hook(EXTENDED + "getTcpKeepAliveTime0")
  public static int keepIdle(HostThread caller, int fd) throws IOException {
    return caller.process.descriptors.get(fd, Endpoint.class).options.getOrDefault(KEEP_IDLE, 7200);
  }

  @Hook(EXTENDED + "getTcpKeepAliveIntvl0")
  public static int keepInterval(HostThread caller, int fd) throws IOException {
    return caller
        .process
        .descriptors
        .get(fd, Endpoint.class)
        .options
        .getOrDefault(KEEP_INTERVAL, 75);
  }

  @Hook(EXTENDED + "getTcpKeepAliveProbes0")
  public static int keepProbes(HostThread caller, int fd) throws IOException {
    return caller.process.descriptors.get(fd, Endpoint.class).options.getOrDefault(KEEP_PROBES, 9);
  }

  @Hook({EXTENDED + "setQuickAck0", EXTENDED + "setIpDontFragment0"})
  public static void setHint(HostThread caller) {}

  @Hook({EXTENDED + "getQuickAck0", EXTENDED + "getIpDontFragment0"})
  public static boolean hint(HostThread caller) {
    return false;
  }

  // Datagrams

  @Hook(DATAGRAM + "send0")
  public static int send(HostThread caller, FileDescriptor fd, long buffer, int length, long target)
      throws IOException {
    int port = Short.toUnsignedInt(UNSAFE.getShortUnaligned(null, target + PORT_AT, true));
    int address = UNSAFE.getIntUnaligned(null, target + ADDRESS_AT, true);
    udp(caller, fd).sendTo(address, port, Internals.read(buffer, length), 0, length);
    return length;
  }

  @Hook(DATAGRAM + "receive0")
  public static int receive(
      HostThread caller, FileDescriptor fd, long buffer, int length, long sender)
      throws IOException {
    UdpSocket.Arrival arrival = udp(caller, fd).take();
    if (arrival == null) {
      return Descriptor.WOULD_BLOCK;
    }
    UNSAFE.putShort(sender, INET);
    UNSAFE.putShortUnaligned(null, sender + PORT_AT, (short) arrival.packet().from(), true);
    UNSAFE.putIntUnaligned(null, sender + ADDRESS_AT, arrival.from(), true);
    byte[] bytes = new byte[Math.min(length, arrival.packet().bytes().length())];
    ByteQueue.unpack(arrival.packet().bytes(), 0, bytes, 0, bytes.length);
    Internals.write(buffer, bytes, 0, bytes.length);
    return bytes.length;
  }

  @Hook(DATAGRAM + "disconnect0")
  public static void disconnect(HostThread caller, FileDescriptor fd) throws IOException {
    udp(caller, fd).remotePort = 0;
  }

  @Hook(NET + "joinOrDrop4")
  public static int join(
      HostThread caller, boolean join, FileDescriptor fd, int group, int device, int source)
      throws IOException {
    if (source != 0) {
      return Descriptor.WOULD_BLOCK;
    } else if (join) {
      udp(caller, fd).groups.add(group);
    } else {
      udp(caller, fd).groups.remove(group);
    }
    return 0;
  }

  @Hook(NET + "setInterface4")
  public static void setInterface(HostThread caller, FileDescriptor fd, int address)
      throws IOException {
    socket(caller, fd).options.put(Endpoint.MULTICAST_INTERFACE, address);
  }

  @Hook(NET + "getInterface4")
  public static int getInterface(HostThread caller, FileDescriptor fd) throws IOException {
    return socket(caller, fd).option(Endpoint.MULTICAST_INTERFACE);
  }

  private static Endpoint socket(HostThread caller, FileDescriptor fd) throws IOException {
    return caller.process.descriptors.get(fd, Endpoint.class);
  }

  private static TcpSocket tcp(HostThread caller, FileDescriptor fd) throws IOException {
    return caller.process.descriptors.get(fd, TcpSocket.class);
  }

  private static UdpSocket udp(HostThread caller, FileDescriptor fd) throws IOException {
    return caller.process.descriptors.get(fd, UdpSocket.class);
  }
}
