package dev.orrery.jvm.internal.os;

import dev.orrery.NodeId;
import dev.orrery.Program;
import dev.orrery.internal.values.Rng;
import dev.orrery.jvm.internal.load.Codebase;
import dev.orrery.jvm.internal.load.EntryPoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What one host keeps through crashes, within one run. */
public final class Machine {
  private static final int KEPT_LINES = 1_000;
  private static final int FIRST_PORT = 32_768;
  private static final int PORTS = 28_000;

  public final Program.Terms program;
  public final Codebase codebase;

  final NodeId id;
  final List<String> group;
  final EntryPoint entryPoint;
  final BiFunction<HostProcess, Rng, NetworkStack> network;
  final Function<HostProcess, Volume> volume;
  final SortedMap<String, Object> published = new TreeMap<>();
  final Deque<String> output = new ArrayDeque<>();
  int starts;

  private int portsUsed;
  private long inodesUsed;

  /** Creates a host that has not started. */
  public Machine(
      NodeId id,
      List<String> group,
      Program.Terms program,
      Codebase codebase,
      EntryPoint entryPoint,
      BiFunction<HostProcess, Rng, NetworkStack> network,
      Function<HostProcess, Volume> volume) {
    this.network = network;
    this.volume = volume;
    this.id = id;
    this.group = group;
    this.program = program;
    this.codebase = codebase;
    this.entryPoint = entryPoint;
  }

  /** The next ephemeral port. It goes on across lives, so that a new connection is no old one. */
  public int nextPort() {
    return FIRST_PORT + portsUsed++ % PORTS;
  }

  /** A number that no other file of this host has. */
  public long nextInode() {
    return ++inodesUsed;
  }

  void printed(String line) {
    if (output.size() == KEPT_LINES) {
      output.removeFirst();
    }
    output.addLast(line);
  }
}
