package dev.orrery.jvm.internal.runtime;

import dev.orrery.Choices;
import dev.orrery.NodeId;
import dev.orrery.internal.spi.Frame;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.os.internal.Kernel;
import dev.orrery.os.internal.Packet;
import java.time.Duration;

/**
 * The machine of a JVM host, from a boot until it loses power: the world's way to its kernel, which
 * serves one process after another and works on while none runs.
 */
final class HostMachine implements Machine {
  private static final long UNKNOWN = Long.MIN_VALUE;

  final HostPlatform platform;
  final Kernel kernel;

  private final JvmHost host;
  private final ParticipantContext context;
  private long armedFor = Kernel.NEVER;

  /** Whether the kernel has done anything since the process was paused. */
  private boolean workedAlone;

  HostMachine(JvmHost host, ParticipantContext context, Choices random) {
    this.host = host;
    this.context = context;
    this.platform = new HostPlatform(context, random);
    this.kernel = new Kernel(platform, host.kernelState, host.mountOptions());
  }

  void receive(NodeId from, Object message) {
    if (!(message instanceof Packet packet)) {
      throw new RefusedException(
          from + " sent a message to the host " + host.id + ", which takes only packets");
    }
    platform.received(packet);
    interrupt(() -> kernel.receive(platform.indexOf(from), packet));
  }

  void resetConnectionsWith(NodeId peer) {
    interrupt(() -> kernel.resetConnectionsWith(platform.indexOf(peer)));
  }

  void timerFired() {
    armedFor = Kernel.NEVER;
    interrupt(kernel::runTimeouts);
  }

  /** Has the kernel do something, and the threads that it wakes run if they may. */
  private void interrupt(Runnable event) {
    HostProcess process = platform.process;
    if (process != null && context.isRunning()) {
      process.step(event);
    } else {
      event.run();
      workedAlone = process != null;
      armTimer();
    }
  }

  /** Called after anything that may have changed when the kernel is next due. */
  void armTimer() {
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
    HostProcess process = platform.process;
    platform.process = null;
    workedAlone = false;
    if (process != null) {
      process.os.exit();
      // The step that a crash cuts short sets no timer, whatever it has asked for.
      armedFor = UNKNOWN;
      armTimer();
    }
  }

  @Override
  public void powerOff() {
    host.powerOff();
  }

  @Override
  public void faultsStopped() {
    kernel.endBackOffs();
    armTimer();
  }
}
