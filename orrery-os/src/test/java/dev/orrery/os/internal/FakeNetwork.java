package dev.orrery.os.internal;

import dev.orrery.internal.spi.Frame;
import dev.orrery.trace.Step.NameFault.LookUps;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Machines joined by a wire that holds packets until it is told to deliver them, and one clock. */
final class FakeNetwork {
  static final List<String> NAMES = List.of("a", "b", "c");

  private record InFlight(int from, int to, Packet packet) {}

  private record Link(FakeMachine from, FakeMachine to) {}

  final FakeMachine a;
  final FakeMachine b;
  final FakeMachine c;
  final int[] addressChanges = new int[NAMES.size()];
  LookUps lookUps = LookUps.WORK;
  long now;

  /** How many packets have been sent. */
  int sent;

  private final List<FakeMachine> machines;
  private final Deque<InFlight> wire = new ArrayDeque<>();
  private final Set<Link> cut = new HashSet<>();

  FakeNetwork(long seed) {
    a = new FakeMachine(this, 0, seed);
    b = new FakeMachine(this, 1, seed);
    c = new FakeMachine(this, 2, seed);
    machines = List.of(a, b, c);
  }

  void send(int from, int to, Packet packet) {
    sent++;
    wire.add(new InFlight(from, to, packet));
  }

  List<Packet> inFlight() {
    return wire.stream().map(InFlight::packet).toList();
  }

  void cut(FakeMachine from, FakeMachine to) {
    cut.add(new Link(from, to));
  }

  void heal() {
    cut.clear();
  }

  boolean reaches(int from, int to) {
    return !cut.contains(new Link(machines.get(from), machines.get(to)));
  }

  /** Delivers packets, and the answers to them, until there are none. */
  void deliver() {
    while (!wire.isEmpty()) {
      deliverOne();
    }
  }

  /** Delivers or loses the oldest packet, if there is one, as a {@link Frame} says. */
  void deliverOne() {
    InFlight next = wire.poll();
    if (next == null) {
      return;
    }
    Kernel receiver = machines.get(next.to).kernel;
    boolean arrives = reaches(next.from, next.to) && receiver.isAddressee(next.packet);
    if (arrives) {
      receiver.receive(next.from, next.packet);
    }
    if (next.packet.missedBy() == Frame.End.SENDER && !(arrives && reaches(next.to, next.from))) {
      machines.get(next.from).kernel.unacknowledged(next.to, next.packet);
    } else if (next.packet.missedBy() == Frame.End.RECEIVER && !arrives) {
      receiver.unacknowledged(next.from, next.packet);
    }
  }

  /** Moves the clock and runs what has come due. It delivers nothing. */
  void advance(Duration time) {
    now += time.toNanos();
    machines.forEach(machine -> machine.kernel.runTimeouts());
  }

  /** Lets time pass, in which each timeout runs when it is due and packets take no time. */
  void runFor(Duration time) {
    long end = now + time.toNanos();
    deliver();
    while (now < end) {
      long next = end;
      for (FakeMachine machine : machines) {
        next = Math.min(next, machine.kernel.nextTimeout());
      }
      advance(Duration.ofNanos(next - now));
      deliver();
    }
  }
}
