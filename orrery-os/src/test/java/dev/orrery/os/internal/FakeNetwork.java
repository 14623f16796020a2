package dev.orrery.os.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Machines joined by a wire that holds packets until it is told to deliver them, and one clock. */
final class FakeNetwork {
  static final List<String> NAMES = List.of("a", "b", "c");

  private record InFlight(int from, int to, Packet packet) {}

  final FakeMachine a;
  final FakeMachine b;
  final FakeMachine c;
  long now;

  private final List<FakeMachine> machines;
  private final Deque<InFlight> wire = new ArrayDeque<>();

  FakeNetwork(long seed) {
    a = new FakeMachine(this, 0, seed);
    b = new FakeMachine(this, 1, seed);
    c = new FakeMachine(this, 2, seed);
    machines = List.of(a, b, c);
  }

  void send(int from, int to, Packet packet) {
    wire.add(new InFlight(from, to, packet));
  }

  List<Packet> inFlight() {
    return wire.stream().map(InFlight::packet).toList();
  }

  /** Delivers packets, and the answers to them, until there are none. */
  void deliver() {
    for (InFlight next = wire.poll(); next != null; next = wire.poll()) {
      machines.get(next.to).kernel.receive(next.from, next.packet);
    }
  }

  /** Moves the clock and runs what has come due. It delivers nothing. */
  void advance(Duration time) {
    now += time.toNanos();
    machines.forEach(machine -> machine.kernel.runTimeouts());
  }
}
