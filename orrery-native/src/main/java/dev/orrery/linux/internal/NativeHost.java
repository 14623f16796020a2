package dev.orrery.linux.internal;

import static java.util.Objects.requireNonNull;

import dev.orrery.NodeId;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.HostState;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.os.internal.HostMachine;
import dev.orrery.os.internal.Packet;
import dev.orrery.os.internal.PersistentState;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A native host as a participant: what it keeps through crashes, and its present life. */
final class NativeHost implements Participant {
  private static final Set<Ability> ABILITIES = Ability.ofHost();
  private static final int FIRST_PID = 100;

  final NodeId id;
  final NativeProgram program;
  final HostState state;

  /** The real files that it has run, or has read outside the system's folders. */
  final Set<String> used = new HashSet<>();

  int starts;

  /** Ids go on from life to life, so that one which a program has saved is no other's. */
  int nextPid = FIRST_PID;

  private final PersistentState kernelState = new PersistentState();
  private @Nullable HostMachine machine;
  private @Nullable NativeLife life;

  NativeHost(NodeId id, NativeProgram program) {
    this.id = id;
    this.program = program;
    this.state = new HostState(id, value -> running().tell(value), _ -> false);
  }

  @Override
  public Set<Ability> abilities() {
    return ABILITIES;
  }

  @Override
  public HostState state() {
    return state;
  }

  @Override
  public void start(ParticipantContext context) {
    long seed = context.nextSeed();
    if (machine == null) {
      machine =
          new HostMachine(context, seed, kernelState, program.mountOptions(), () -> machine = null);
    }
    if (++starts == 1) {
      if (!program.setup().isEmpty()) {
        context.storage().restore(FirstDisks.of(program).image());
      }
      program.format(machine.kernel(), program.setup().isEmpty());
    }
    life = new NativeLife(this, context, machine, seed);
    life.boot();
  }

  @Override
  public void receive(NodeId from, Object message) {
    if (message instanceof Packet || requireNonNull(program.terms().executable()).stdio() == null) {
      powered().receive(from, message);
    } else if (life != null) {
      life.receive(from, message);
    }
  }

  @Override
  public void timerFired(String timer) {
    if (timer.equals(Machine.TIMER)) {
      powered().timerFired();
    } else {
      running().onTimer(timer);
    }
  }

  @Override
  public void disconnected(NodeId peer) {
    powered().resetConnectionsWith(peer);
  }

  @Override
  public void diskRecovered() {
    running().step(running().supervisor.host.disk::releaseAll);
  }

  @Override
  public boolean isSyncing() {
    return life != null && life.supervisor.host.disk.isSyncing();
  }

  @Override
  public void terminate() {
    running().step(running().supervisor::terminate);
  }

  @Override
  public @Nullable Machine machine() {
    return machine;
  }

  @Override
  public void endLife() {
    NativeLife ending = life;
    life = null;
    if (ending != null) {
      nextPid = ending.supervisor.host.processes.nextId();
      ending.supervisor.close();
    }
  }

  @Override
  public void finishRun(long nanoTime) {
    running().noticeIfStuck();
  }

  @Override
  public List<String> waits() {
    return ThreadStates.waits(running().supervisor.host.processes.threads());
  }

  @Override
  public boolean awaitsWallClock() {
    return life != null && life.supervisor.awaitsWallClock();
  }

  @Override
  public void wallClockStepped() {
    running().wallClockStepped();
  }

  @Override
  public void close() {
    endLife();
    machine = null;
  }

  @Override
  public Map<String, String> fingerprints() {
    Map<String, String> hashes = new TreeMap<>();
    used.forEach(path -> hashes.put(path, FileHashes.of(Path.of(path))));
    if (starts > 0) {
      hashes.put(
          "the first disk of " + id,
          program.setup().isEmpty()
              ? FileHashes.ofTrees(program.copies())
              : FirstDisks.of(program).hash());
    }
    return hashes;
  }

  @Override
  public List<Path> inputs() {
    return program.inputs();
  }

  private HostMachine powered() {
    return requireNonNull(machine, "the host is off");
  }

  private NativeLife running() {
    if (life == null) {
      throw new IllegalStateException(id + " is down");
    }
    return life;
  }
}
