package dev.orrery.jvm.kernel;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Poll;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The real kernel's sockets, through the C library, since the JDK's hide half of what they do.
 *
 * <p>Its ports lie on a loopback address of its own, where no earlier connection lingers. It holds
 * each on a second address as well, so that no other program can take it for all addresses.
 */
@SuppressWarnings("restricted")
final class LinuxSockets implements SocketSystem {
  private static final short AF_UNIX = 1;
  private static final short AF_INET = 2;
  private static final int SOCK_STREAM = 1;
  private static final int SOCK_DGRAM = 2;
  private static final int SOCK_NONBLOCK = 0x800;
  private static final int SOL_SOCKET = 1;
  private static final int SO_ERROR = 4;
  private static final int SO_LINGER = 13;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_NODELAY = 1;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final long FIONREAD = 0x541b;
  private static final int EINPROGRESS = 115;
  private static final int NETWORK = 0x7f4d_0000;
  private static final int GUARD = 0x7f4e_0001;

  private static final Map<String, MethodHandle> FUNCTIONS = new HashMap<>();
  private static int addressesUsed;

  private final Arena arena = Arena.ofConfined();
  private final MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
  private final Kind kind;
  private final Path folder;
  private final int address = NETWORK + ++addressesUsed;
  private final int[] ports = new int[PLACES];
  private final Set<Integer> open = new HashSet<>();

  LinuxSockets(Kind kind, Path folder) throws ErrnoException {
    this.kind = kind;
    this.folder = folder;
    for (int place = 0; place < PLACES && kind != Kind.UNIX; place++) {
      int guard = open();
      MemorySegment name = inet(GUARD, 0);
      call("bind", guard, name, size(name));
      call("getsockname", guard, name, ints(size(name)));
      ports[place] = Short.toUnsignedInt(Short.reverseBytes(name.get(JAVA_SHORT, 2)));
    }
  }

  @Override
  public int open() throws ErrnoException {
    int family = kind == Kind.UNIX ? AF_UNIX : AF_INET;
    int fd =
        call("socket", family, (kind == Kind.UDP ? SOCK_DGRAM : SOCK_STREAM) | SOCK_NONBLOCK, 0);
    open.add(fd);
    if (kind == Kind.TCP) {
      call("setsockopt", fd, IPPROTO_TCP, TCP_NODELAY, ints(1), Integer.BYTES);
    }
    return fd;
  }

  @Override
  public void turnOn(int fd, int option) throws ErrnoException {
    call("setsockopt", fd, SOL_SOCKET, option, ints(1), Integer.BYTES);
  }

  @Override
  public void neverLinger(int fd) throws ErrnoException {
    call("setsockopt", fd, SOL_SOCKET, SO_LINGER, ints(1, 0), 2 * Integer.BYTES);
  }

  @Override
  public void bind(int fd, int place) throws ErrnoException {
    MemorySegment name = name(place);
    call("bind", fd, name, size(name));
  }

  @Override
  public void unlink(int place) throws ErrnoException {
    call("unlink", arena.allocateFrom(path(place)));
  }

  @Override
  public void listen(int fd, int backlog) throws ErrnoException {
    call("listen", fd, backlog);
  }

  @Override
  public void connect(int fd, int place) throws ErrnoException {
    MemorySegment name = name(place);
    call("connect", fd, name, size(name));
  }

  @Override
  public int accept(int fd) throws ErrnoException {
    int accepted = call("accept4", fd, MemorySegment.NULL, MemorySegment.NULL, SOCK_NONBLOCK);
    open.add(accepted);
    return accepted;
  }

  @Override
  public int write(int fd, String text) throws ErrnoException {
    return call("send", fd, arena.allocateFrom(text), (long) text.length(), MSG_NOSIGNAL);
  }

  @Override
  public void sendTo(int fd, int place, String text) throws ErrnoException {
    MemorySegment name = name(place);
    call("sendto", fd, arena.allocateFrom(text), (long) text.length(), 0, name, size(name));
  }

  @Override
  public String read(int fd, int most) throws ErrnoException {
    MemorySegment buffer = arena.allocate(most);
    int count = call("recv", fd, buffer, (long) most, 0);
    return new String(buffer.toArray(JAVA_BYTE), 0, count, ISO_8859_1);
  }

  @Override
  public void takeError(int fd) throws ErrnoException {
    MemorySegment value = ints(0);
    call("getsockopt", fd, SOL_SOCKET, SO_ERROR, value, ints(Integer.BYTES));
    if (value.get(JAVA_INT, 0) != 0) {
      throw failure(value.get(JAVA_INT, 0));
    }
  }

  @Override
  public void shutdown(int fd, int how) throws ErrnoException {
    call("shutdown", fd, how);
  }

  @Override
  public void close(int fd) throws ErrnoException {
    open.remove(fd);
    call("close", fd);
  }

  @Override
  public int events(int fd) throws ErrnoException {
    // A pollfd has the descriptor, and then what is asked for and what holds, in a short each.
    MemorySegment interest = ints(fd, 0);
    interest.set(JAVA_SHORT, 4, (short) (Poll.READABLE | Poll.WRITABLE));
    call("poll", interest, 1L, 0);
    return interest.get(JAVA_SHORT, 6);
  }

  @Override
  public long available(int fd) throws ErrnoException {
    MemorySegment count = ints(0);
    call("ioctl", fd, FIONREAD, count);
    return count.get(JAVA_INT, 0);
  }

  @Override
  public void close() {
    try (arena) {
      for (int fd : List.copyOf(open)) {
        neverLinger(fd);
        close(fd);
      }
    } catch (ErrnoException e) {
      throw new IllegalStateException(e);
    }
  }

  private String path(int place) {
    return folder.resolve(address + "-" + place).toString();
  }

  private MemorySegment name(int place) {
    if (kind != Kind.UNIX) {
      return inet(address, ports[place]);
    }
    MemorySegment name = arena.allocate(110, 2);
    name.set(JAVA_SHORT, 0, AF_UNIX);
    name.setString(2, path(place));
    return name;
  }

  private MemorySegment inet(int ip, int port) {
    MemorySegment name = ints(0, Integer.reverseBytes(ip), 0, 0);
    name.set(JAVA_SHORT, 0, AF_INET);
    name.set(JAVA_SHORT, 2, Short.reverseBytes((short) port));
    return name;
  }

  private MemorySegment ints(int... values) {
    return arena.allocateFrom(JAVA_INT, values);
  }

  private static int size(MemorySegment segment) {
    return (int) segment.byteSize();
  }

  private int call(String function, Object... arguments) throws ErrnoException {
    MethodHandle handle = FUNCTIONS.computeIfAbsent(function, name -> link(name, arguments));
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.addFirst(errno);
    int result;
    try {
      result = (Integer) handle.invokeWithArguments(all);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
    if (result < 0 && errno.get(JAVA_INT, 0) != EINPROGRESS) {
      throw failure(errno.get(JAVA_INT, 0));
    }
    return result;
  }

  private static MethodHandle link(String function, Object[] arguments) {
    MemoryLayout[] parameters =
        Stream.of(arguments)
            .map(
                one ->
                    one instanceof Integer ? JAVA_INT : one instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(function),
        FunctionDescriptor.of(JAVA_INT, parameters),
        Linker.Option.captureCallState("errno"));
  }

  private static ErrnoException failure(int number) {
    return new ErrnoException(
        Errno.of(number).orElseThrow(() -> new IllegalStateException("errno " + number)));
  }
}
