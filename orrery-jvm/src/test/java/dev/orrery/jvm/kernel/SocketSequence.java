package dev.orrery.jvm.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.kernel.SocketSystem.Kind;
import dev.orrery.os.internal.ErrnoException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A random sequence of calls that is made on two kernels, which must answer alike. It avoids what
 * Linux decides by a timer or a secret hash: full buffers, a full backlog of TCP, the choice among
 * sockets that share a port by {@code SO_REUSEPORT}, and a second connection between two ports.
 */
final class SocketSequence {
  private static final int SO_REUSEADDR = 2;
  private static final int SO_REUSEPORT = 15;
  private static final int MOST_SOCKETS = 7;
  private static final int CALLS_SHOWN = 60;
  private static final int UNBOUND = -1;
  private static final String DONE = "done";

  /** Only a test that fails waits so long. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private interface Call {
    Object make(SocketSystem system, int fd) throws ErrnoException;
  }

  private interface Action {
    void make(SocketSystem system, int fd) throws ErrnoException;
  }

  /** A socket of each kernel. */
  private static final class Twins {
    final int name;
    final int simulated;
    final int real;
    int place = UNBOUND;
    boolean listens;
    boolean connected;

    Twins(int name, int simulated, int real) {
      this.name = name;
      this.simulated = simulated;
      this.real = real;
    }
  }

  private final Kind kind;
  private final SocketSystem simulated;
  private final SocketSystem real;
  private final Rng random;
  private final boolean sharesPorts;
  private final List<Twins> sockets = new ArrayList<>();
  private final Set<List<Integer>> joined = new HashSet<>();
  private final List<String> log = new ArrayList<>();
  private final Set<String> outcomes;
  private int opened;

  /** Each call, with the error that it had or "ok", is added to {@code outcomes}. */
  SocketSequence(
      Kind kind, SocketSystem simulated, SocketSystem real, long seed, Set<String> outcomes) {
    this.kind = kind;
    this.simulated = simulated;
    this.real = real;
    this.random = new Rng(seed);
    this.sharesPorts = kind != Kind.UNIX && random.nextInt(8) == 0;
    this.outcomes = outcomes;
    log.add(kind + " with seed " + seed);
  }

  void run(int calls) throws ErrnoException {
    for (int i = 0; i < calls; i++) {
      if (sockets.isEmpty() || (sockets.size() < MOST_SOCKETS && random.nextInt(6) == 0)) {
        open();
      } else {
        use(random.pick(sockets));
      }
      for (Twins socket : sockets) {
        awaitSameState(socket);
      }
    }
  }

  private void open() throws ErrnoException {
    Twins socket = new Twins(opened++, simulated.open(), real.open());
    sockets.add(socket);
    if (kind != Kind.UNIX && random.nextBoolean()) {
      act(socket, "reuse address", (system, fd) -> system.turnOn(fd, SO_REUSEADDR));
    }
    if (sharesPorts && random.nextBoolean()) {
      act(socket, "reuse port", (system, fd) -> system.turnOn(fd, SO_REUSEPORT));
    }
  }

  private void use(Twins socket) throws ErrnoException {
    int place = random.nextInt(SocketSystem.PLACES);
    if (random.nextInt(12) == 0) {
      close(socket);
    } else if (socket.listens && random.nextInt(8) != 0) {
      accept(socket);
    } else if (socket.connected || random.nextInt(8) == 0) {
      transfer(socket, place);
    } else if (socket.place == UNBOUND && (kind == Kind.UDP || random.nextInt(3) == 0)) {
      bind(socket, place);
    } else if (kind == Kind.UDP && random.nextInt(4) != 0) {
      transfer(socket, place);
    } else if (kind != Kind.UDP && socket.place != UNBOUND && random.nextInt(4) != 0) {
      int backlog = kind == Kind.UNIX ? random.nextInt(2) : 100;
      socket.listens |=
          act(socket, "listen " + backlog, (system, fd) -> system.listen(fd, backlog));
    } else {
      connect(socket, place);
    }
  }

  private void bind(Twins socket, int place) {
    if (kind == Kind.UNIX && random.nextInt(3) == 0) {
      act(socket, "unlink " + place, (system, _) -> system.unlink(place));
    }
    if (act(socket, "bind " + place, (system, fd) -> system.bind(fd, place))) {
      socket.place = place;
    }
  }

  private void connect(Twins socket, int anyPlace) {
    List<Twins> listeners = sockets.stream().filter(other -> other.listens).toList();
    int place =
        listeners.isEmpty() || random.nextInt(5) == 0 ? anyPlace : random.pick(listeners).place;
    boolean repeats =
        kind != Kind.UNIX
            && socket.place != UNBOUND
            && !joined.add(
                kind == Kind.UDP || socket.place < place
                    ? List.of(socket.place, place)
                    : List.of(place, socket.place));
    if (!sharesPorts && !repeats && !(kind == Kind.UDP && socket.place == UNBOUND)) {
      socket.connected = act(socket, "connect " + place, (system, fd) -> system.connect(fd, place));
    }
  }

  private void accept(Twins listener) {
    List<Integer> accepted = new ArrayList<>();
    if (act(listener, "accept " + opened, (system, fd) -> accepted.add(system.accept(fd)))) {
      Twins socket = new Twins(opened++, accepted.get(0), accepted.get(1));
      socket.connected = true;
      sockets.add(socket);
    }
  }

  private void transfer(Twins socket, int place) {
    String text = Long.toString(random.nextLong(1L << (1 + random.nextInt(40))));
    int choice = random.nextInt(10);
    if (choice < 4) {
      int most = 1 + random.nextInt(20);
      compare(socket, "read " + most, (system, fd) -> system.read(fd, most));
    } else if (choice == 4) {
      act(socket, "error", SocketSystem::takeError);
    } else if (kind == Kind.UDP && (socket.place == UNBOUND || sharesPorts)) {
      // Sending would bind it to every address of the real machine.
      return;
    } else if (choice < 8) {
      compare(socket, "write " + text, (system, fd) -> system.write(fd, text));
    } else if (kind == Kind.UDP) {
      act(socket, "send " + place + " " + text, (system, fd) -> system.sendTo(fd, place, text));
    } else if (socket.connected && choice == 8) {
      int how = random.nextInt(3);
      act(socket, "shutdown " + how, (system, fd) -> system.shutdown(fd, how));
    }
  }

  private void close(Twins socket) {
    if (random.nextInt(4) == 0) {
      act(socket, "linger", SocketSystem::neverLinger);
    }
    act(socket, "close", SocketSystem::close);
    sockets.remove(socket);
  }

  /** Makes a call that has no result on both kernels, and says whether it succeeded. */
  private boolean act(Twins socket, String name, Action action) {
    Call call =
        (system, fd) -> {
          action.make(system, fd);
          return DONE;
        };
    return compare(socket, name, call).equals(DONE);
  }

  private String compare(Twins socket, String name, Call call) {
    String ours = outcome(call, simulated, socket.simulated);
    String theirs = outcome(call, real, socket.real);
    log.add("#" + socket.name + " " + name + ": " + theirs);
    assertThat(ours).as(() -> story()).isEqualTo(theirs);
    outcomes.add(name.split(" ", 2)[0] + " " + (theirs.startsWith("E") ? theirs : "ok"));
    return theirs;
  }

  private String story() {
    return log.getFirst()
        + ", ending in\n"
        + String.join("\n", log.subList(Math.max(1, log.size() - CALLS_SHOWN), log.size()));
  }

  private static String outcome(Call call, SocketSystem system, int fd) {
    try {
      return call.make(system, fd).toString();
    } catch (ErrnoException e) {
      return e.errno().name();
    }
  }

  /** Linux nearly always handles a loopback packet inside the call that sends it, but need not. */
  private void awaitSameState(Twins socket) throws ErrnoException {
    String ours = state(simulated, socket.simulated, socket.listens);
    String theirs = state(real, socket.real, socket.listens);
    long start = System.nanoTime();
    while (!ours.equals(theirs) && System.nanoTime() - start < PATIENCE.toNanos()) {
      theirs = state(real, socket.real, socket.listens);
    }
    assertThat(ours).as(() -> story() + "\n#" + socket.name).isEqualTo(theirs);
  }

  private static String state(SocketSystem system, int fd, boolean listens) throws ErrnoException {
    return "events " + system.events(fd) + ", bytes " + (listens ? 0 : system.available(fd));
  }
}
