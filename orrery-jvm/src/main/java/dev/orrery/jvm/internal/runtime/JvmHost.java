package dev.orrery.jvm.internal.runtime;

import dev.orrery.NodeId;
import dev.orrery.Program;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.HostState;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.jvm.internal.load.Codebase;
import dev.orrery.jvm.internal.load.EntryPoint;
import dev.orrery.jvm.internal.load.HostCode;
import dev.orrery.jvm.internal.load.SharedStatics;
import dev.orrery.os.internal.MountOptions;
import dev.orrery.os.internal.PersistentState;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A JVM host as a participant: what it keeps through crashes, and the process of its present life.
 */
public final class JvmHost implements Participant {
  public final ProgramTerms program;
  public final Codebase codebase;
  final NodeId id;
  final List<String> group;
  final EntryPoint entryPoint;
  final PersistentState kernelState = new PersistentState();
  final HostCode code;
  final SharedStatics sharedStatics;
  final HostState state;
  final UnmadeChecks checks = new UnmadeChecks();
  int starts;

  private final Set<Ability> abilities;
  private @Nullable HostProcess process;

  /** Creates a host that has not started. */
  public JvmHost(
      NodeId id,
      Set<Ability> abilities,
      List<String> group,
      ProgramTerms program,
      Codebase codebase,
      EntryPoint entryPoint,
      SharedStatics sharedStatics) {
    this.id = id;
    this.abilities = abilities;
    this.group = group;
    this.program = program;
    this.codebase = codebase;
    this.entryPoint = entryPoint;
    this.sharedStatics = sharedStatics;
    this.code = codebase.code(entryPoint, program.owner());
    this.state =
        new HostState(id, value -> step(running -> running.handle.deliver(value)), code::mentions);
  }

  @Override
  public Set<Ability> abilities() {
    return abilities;
  }

  @Override
  public HostState state() {
    return state;
  }

  @Override
  public void start(ParticipantContext context) {
    starts++;
    state.values().clear();
    process = new HostProcess(this, context);
    step(HostProcess::boot);
  }

  @Override
  public void receive(NodeId from, Object message) {
    step(running -> running.platform.receive(from, message));
  }

  @Override
  public void timerFired(String timer) {
    running().onTimer();
  }

  @Override
  public void disconnected(NodeId peer) {
    step(running -> running.platform.resetConnectionsWith(peer));
  }

  @Override
  public void terminate() {
    step(running -> running.shutdown.signal());
  }

  @Override
  public void closeConnections(BiConsumer<NodeId, Object> send) {
    if (process != null) {
      process.platform.closeConnections(send);
    }
  }

  @Override
  public void endLife() {
    if (process != null) {
      process.discard();
      process = null;
    }
  }

  @Override
  public void finishRun(long nanoTime) {
    running().finish(nanoTime);
  }

  @Override
  public List<String> waits() {
    return ThreadLog.waits(running());
  }

  @Override
  public void close() {
    endLife();
  }

  @Override
  public List<Path> inputs() {
    return Codebase.inputs(program);
  }

  MountOptions mountOptions() {
    return new MountOptions(
        program.options().contains(Program.Option.ORDERED_WRITES),
        program.options().contains(Program.Option.JOURNALING_FILE_SYSTEM),
        codebase::isReadable);
  }

  private void step(Consumer<HostProcess> event) {
    HostProcess running = running();
    running.step(() -> event.accept(running));
  }

  private HostProcess running() {
    if (process == null) {
      throw new IllegalStateException(id + " is down");
    }
    return process;
  }
}
