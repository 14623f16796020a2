package dev.orrery.jvm.kernel;

import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Kernel;
import dev.orrery.os.internal.MountOptions;
import dev.orrery.os.internal.OsProcess;
import dev.orrery.os.internal.Packet;
import dev.orrery.os.internal.PersistentState;
import dev.orrery.os.internal.Platform;
import dev.orrery.os.internal.Poll;
import dev.orrery.os.internal.SocketAddress;
import dev.orrery.os.internal.SocketCalls;
import dev.orrery.os.internal.SocketOptions;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** The sockets of a simulated kernel, on a machine that is alone and whose clock stands still. */
final class SimulatedSockets implements SocketSystem {
  private static final int ADDRESS = 0x7f4d_0001;
  private static final int FIRST_PORT = 7000;
  private static final int SOL_SOCKET = 1;

  private final Kind kind;
  private final OsProcess process;
  private final SocketCalls sockets;
  private final DescriptorCalls descriptors;

  SimulatedSockets(Kind kind, long seed) {
    Kernel kernel =
        new Kernel(
            new LoneMachine(new Rng(seed)),
            new PersistentState(),
            new MountOptions(false, false, _ -> false));
    this.kind = kind;
    this.process = kernel.spawn(3, (_, _, _) -> {}, (_, _, _) -> {}, null);
    this.sockets = process.sockets();
    this.descriptors = process.descriptors();
  }

  @Override
  public int open() {
    return switch (kind) {
      case TCP -> sockets.tcpSocket();
      case UDP -> sockets.udpSocket();
      case UNIX -> sockets.unixSocket();
    };
  }

  @Override
  public void turnOn(int fd, int option) throws ErrnoException {
    sockets.setOption(fd, SocketOptions.of(SOL_SOCKET, option), 1);
  }

  @Override
  public void neverLinger(int fd) throws ErrnoException {
    sockets.setOption(fd, SocketOptions.SO_LINGER, 0);
  }

  @Override
  public void bind(int fd, int place) throws ErrnoException {
    if (kind == Kind.UNIX) {
      sockets.bind(fd, path(place));
    } else {
      sockets.bind(fd, address(place));
    }
  }

  @Override
  public void unlink(int place) throws ErrnoException {
    process.files().unlink(path(place));
  }

  @Override
  public void listen(int fd, int backlog) throws ErrnoException {
    sockets.listen(fd, backlog);
  }

  @Override
  public void connect(int fd, int place) throws ErrnoException {
    if (kind != Kind.UNIX) {
      sockets.connect(fd, address(place));
    } else if (sockets.connect(fd, path(place)) != null) {
      throw new ErrnoException(Errno.EAGAIN);
    }
  }

  @Override
  public int accept(int fd) throws ErrnoException {
    return unlessBlocked(sockets.accept(fd));
  }

  @Override
  public int write(int fd, String text) throws ErrnoException {
    return unlessBlocked(descriptors.write(fd, text.getBytes(ISO_8859_1), 0, text.length()));
  }

  @Override
  public void sendTo(int fd, int place, String text) throws ErrnoException {
    sockets.sendTo(fd, address(place), text.getBytes(ISO_8859_1), 0, text.length());
  }

  @Override
  public String read(int fd, int most) throws ErrnoException {
    byte[] buffer = new byte[most];
    int count = unlessBlocked(descriptors.read(fd, buffer, 0, most));
    return new String(buffer, 0, Math.max(0, count), ISO_8859_1);
  }

  @Override
  public void takeError(int fd) throws ErrnoException {
    try {
      sockets.finishConnect(fd);
    } catch (ErrnoException e) {
      if (e.errno() != Errno.ENOTCONN) {
        throw e;
      }
    }
  }

  @Override
  public void shutdown(int fd, int how) throws ErrnoException {
    sockets.shutdown(fd, how != 1, how != 0);
  }

  @Override
  public void close(int fd) {
    descriptors.close(fd);
  }

  @Override
  public int events(int fd) throws ErrnoException {
    return descriptors.poll(fd, Poll.READABLE | Poll.WRITABLE).events();
  }

  @Override
  public long available(int fd) throws ErrnoException {
    return descriptors.available(fd);
  }

  @Override
  public void close() {
    process.exit();
  }

  private static SocketAddress address(int place) {
    return new SocketAddress(ADDRESS, FIRST_PORT + place);
  }

  private static String path(int place) {
    return "/socket-" + place;
  }

  private static int unlessBlocked(int result) throws ErrnoException {
    if (result == WOULD_BLOCK) {
      throw new ErrnoException(Errno.EAGAIN);
    }
    return result;
  }

  private static final class LoneMachine implements Platform, Storage.Gate {
    private final Storage disk = new Storage(this);
    private final Choices random;

    LoneMachine(Choices random) {
      this.random = random;
    }

    @Override
    public List<String> hostNames() {
      return List.of("alone");
    }

    @Override
    public int hostIndex() {
      return 0;
    }

    @Override
    public void send(int host, Packet packet) {
      throw new AssertionError(packet + " has left the machine");
    }

    @Override
    public long nanoTime() {
      return 0;
    }

    @Override
    public Instant wallClock() {
      return Instant.EPOCH;
    }

    @Override
    public Storage disk() {
      return disk;
    }

    @Override
    public Choices random() {
      return random;
    }

    @Override
    public Choices choices() {
      return random;
    }

    @Override
    public void haltIfCrashed() {}

    @Override
    public long trueTime() {
      return 0;
    }

    @Override
    public void crashPoint(Supplier<String> place) {}
  }
}
