package dev.orrery.os.internal;

import dev.orrery.NodeId;
import dev.orrery.internal.spi.DecisionStream;
import dev.orrery.internal.spi.Frame;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Rng;
import java.time.Duration;

/**
 * The machine of a host, from a boot until it loses power: the world's way to its kernel, which
 * serves one process after another and works on while none runs.
 */
public final class HostMachine implements Machine {
  private static final long UNKNOWN = Long.MIN_VALUE;

  private static final long QUICKEST_SYNC_NANOS = 50_000;
  private static final long SLOWEST_SYNC_NANOS = 1_000_000;

  private final HostPlatform platform;
  private final Kernel kernel;
  private final Runnable onPowerOff;
  private final ParticipantContext context;
  private long armedFor = Kernel.NEVER;

  /** Whether the kernel has done anything since the process was paused. */
  private boolean workedAlone;

  /**
   * Boots a machine.
   *
   * @param seed that of the life which it is booted for
   * @param onPowerOff has its owner forget it
   */
  public HostMachine(
      ParticipantContext context,
      long seed,
      PersistentState state,
      MountOptions options,
      Runnable onPowerOff) {
    this.context = context;
    this.onPowerOff = onPowerOff;
    this.platform = new HostPlatform(context, context.decisions("segments", seed));
    this.kernel = new Kernel(platform, state, options);
  }

  /**
   * Draws how long a healthy disk takes over each sync in one life. In half of a search's lives it
   * takes a moment, in which other threads run and a fault can begin. Under a script it takes none,
   * so that one step does all that it can.
   */
  public long drawSyncNanos(long seed) {
    DecisionStream random = context.decisions("disk", seed);
    return context.isScripted() || random.nextBoolean()
        ? 0
        : Rng.logUniform(random.nextBits(), QUICKEST_SYNC_NANOS, SLOWEST_SYNC_NANOS);
  }

  public Kernel kernel() {
    return kernel;
  }

  /** Names what runs on it from now until {@link #processEnded}. */
  public void run(Guest guest) {
    platform.process = guest;
  }

  /** Takes a message from the world. */
  public void receive(NodeId from, Object message) {
    if (!(message instanceof Packet packet)) {
      throw new RefusedException(
          from + " sent a message to the host " + context.self() + ", which takes only packets");
    }
    platform.received(packet);
    interrupt(() -> kernel.receive(platform.indexOf(from), packet));
  }

  public void resetConnectionsWith(NodeId peer) {
    interrupt(() -> kernel.resetConnectionsWith(platform.indexOf(peer)));
  }

  @Override
  public boolean isConnectedTo(NodeId peer) {
    return kernel.isConnectedTo(platform.indexOf(peer));
  }

  public void timerFired() {
    armedFor = Kernel.NEVER;
    interrupt(kernel::runTimeouts);
  }

  /** Has the kernel do something, and the threads that it wakes run if they may. */
  public void interrupt(Runnable event) {
    Guest process = platform.process;
    if (process != null && context.isRunning()) {
      process.step(event);
    } else {
      event.run();
      workedAlone = process != null;
      armTimer();
    }
  }

  /** Called after anything that may have changed when the kernel is next due. */
  public void armTimer() {
    long next = kernel.nextTimeout();
    if (next != armedFor) {
      armedFor = next;
      if (next == Kernel.NEVER) {
        context.cancelTimer(TIMER);
      } else {
        context.setTimer(TIMER, Duration.ofNanos(next - context.nanoTime()));
      }
    }
  }

  @Override
  public boolean isAddressee(Object message) {
    return !(message instanceof Packet packet) || kernel.isAddressee(packet);
  }

  @Override
  public void unacknowledged(NodeId peer, Frame frame) {
    kernel.unacknowledged(platform.indexOf(peer), (Packet) frame);
    armTimer();
  }

  @Override
  public void resumed() {
    if (workedAlone) {
      workedAlone = false;
      interrupt(() -> {});
    }
  }

  @Override
  public void processEnded() {
    Guest process = platform.process;
    platform.process = null;
    workedAlone = false;
    if (process != null) {
      process.closeAll();
      // The step that a crash cuts short sets no timer, whatever it has asked for.
      armedFor = UNKNOWN;
      armTimer();
    }
  }

  @Override
  public void powerOff() {
    onPowerOff.run();
  }

  @Override
  public void faultsStopped() {
    kernel.endBackOffs();
    armTimer();
  }
}
