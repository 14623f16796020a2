package dev.orrery.linux.internal;

import static java.util.Objects.requireNonNull;

import dev.orrery.NodeId;
import dev.orrery.Program;
import dev.orrery.Verdict;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.Sidecar;
import dev.orrery.linux.internal.calls.SyscallContext;
import dev.orrery.linux.internal.process.Futexes;
import dev.orrery.linux.internal.process.GuestClock;
import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.GuestThread;
import dev.orrery.linux.internal.process.Signal;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.linux.internal.ptrace.TracingException;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Guest;
import dev.orrery.os.internal.HostMachine;
import dev.orrery.os.internal.Kernel;
import dev.orrery.os.internal.LineConsole;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One life of a native host in its world. It takes the engine's steps to the {@link Supervisor},
 * and the outcome back.
 */
final class NativeLife implements Guest, GuestClock.Source, ThreadRunner.Listener {
  private static final String TIMER = "threads";
  private static final String NO_CRASH = "no process crashes";

  /** What the monotonic clock reads as a life begins. */
  private static final long FIRST_UPTIME = 100_000_000_000L;

  /** Unwinds a step that a crash or a failure has cut short. */
  private static final class Halt extends RuntimeException {
    Halt() {
      super(null, null, false, false);
    }
  }

  final Supervisor supervisor;

  private final NativeHost host;
  private final ParticipantContext context;
  private final HostMachine machine;
  private final long startedAt;
  private final LineConsole out = new LineConsole(LineConsole.LONGEST_LINE, this::printed);
  private final LineConsole err = new LineConsole(LineConsole.LONGEST_LINE, this::printed);
  private final @Nullable StdioBridge stdio;
  private final @Nullable Sidecar sidecar;
  private final ThreadStates threadStates;
  private @Nullable SidecarCalls sidecarCalls;
  private long armedFor = Kernel.NEVER;

  NativeLife(NativeHost host, ParticipantContext context, HostMachine machine, long seed) {
    this.host = host;
    this.context = context;
    this.machine = machine;
    this.startedAt = context.nanoTime();
    this.stdio = StdioBridge.of(host.program, context, this::stopIfCrashed);
    this.sidecar = stdio == null ? null : stdio.sidecar();
    this.threadStates = new ThreadStates(host.id.name());
    var setting =
        new SyscallContext.Setting(
            host.id.name(),
            machine.kernel(),
            host.program.terms().machine(),
            host.program.mounts(),
            this,
            context.decisions("entropy", seed),
            context.decisions("lateness", seed),
            machine.drawSyncNanos(seed),
            host.nextPid,
            host.used::add);
    this.supervisor =
        new Supervisor(
            setting,
            new SeededChooser(context.schedule(), context.decisions("schedule", seed), host.starts),
            this);
  }

  void boot() {
    machine.run(this);
    if (sidecar != null) {
      sidecarCalls =
          new SidecarCalls(machine.kernel().spawn(3, out, err, supervisor.host.mappedFiles));
      sidecar.attach(context, sidecarCalls, host.starts);
      supervisor.accompany(sidecar);
    }
    StdioBridge streams = sidecar == null ? stdio : null;
    step(
        () ->
            supervisor.start(
                host.program.command().on(host.id.name()),
                streams == null ? out : streams.output(),
                err,
                streams));
  }

  void onTimer(String name) {
    if (sidecar != null && !name.equals(TIMER)) {
      step(
          () -> {
            sidecar.onTimer(name);
            stopIfCrashed();
          });
    } else {
      armedFor = Kernel.NEVER;
      step(() -> {});
    }
  }

  void receive(NodeId from, Object message) {
    machine.interrupt(() -> requireNonNull(stdio).queue(from, message));
  }

  void tell(Object value) {
    if (stdio == null) {
      throw new IllegalStateException(
          host.id + " is an executable, and can be told something only through Program.stdio");
    }
    receive(host.id, value);
  }

  /** Whether it is a deadlock cannot be told, since a program may wait so for its SIGTERM. */
  void noticeIfStuck() {
    if (supervisor.nextWakeUp() == Kernel.NEVER
        && supervisor.host.processes.threads().stream()
            .allMatch(
                thread ->
                    thread.next instanceof Wait wait && wait.what().equals(Futexes.WAITED_FOR))) {
      context.notice(
          "may be deadlocked: all its threads wait for locks or conditions, with no time-out");
    }
  }

  /** Runs no thread, since the host may be paused. */
  void wallClockStepped() {
    supervisor.host.clock.catchUp();
    arm();
  }

  @Override
  public void step(Runnable event) {
    // The time that a program takes is its own process's, and the tracer watches that.
    Watchdog.excuse(true);
    try {
      supervisor.host.clock.catchUp();
      event.run();
      if (stdio != null) {
        stdio.handOver();
      }
      supervisor.runSlice();
      if (sidecar != null) {
        sidecar.afterSlice();
        stopIfCrashed();
      }
      finishStep();
    } catch (Halt cutShort) {
      context.mix(supervisor.host.hash());
    } catch (UnsupportedException e) {
      context.fail(
          Failure.error(
              e.getMessage()
                  + " is not supported in a native host; "
                  + host.id
                  + " came to it in "
                  + supervisor.current()));
    } catch (TracingException e) {
      context.fail(Failure.fatal(Failure.REAL_PROCESS, host.id + ": " + e.getMessage()));
    } finally {
      Watchdog.excuse(false);
    }
  }

  @Override
  public void stopIfCrashed() {
    if (context.isDoomed()) {
      throw new Halt();
    }
  }

  @Override
  public void closeAll() {
    supervisor.closeDescriptors();
    if (sidecarCalls != null) {
      sidecarCalls.exit();
    }
  }

  @Override
  public long uptime() {
    return context.nanoTime() - startedAt + FIRST_UPTIME;
  }

  @Override
  public Instant wallClock() {
    return context.wallClock();
  }

  @Override
  public boolean awaitsStep() {
    return context.awaitsClockStep();
  }

  private void finishStep() {
    context.mix(supervisor.host.hash());
    context.logThreads(() -> threadStates.changes(supervisor.host.processes.threads()));
    OptionalInt status = supervisor.exitStatus();
    if (status.isPresent()) {
      out.flushLine();
      err.flushLine();
      if (stdio != null) {
        stdio.output().flushLine();
      }
      if (sidecar != null) {
        sidecar.onExit(status.getAsInt());
      }
      context.exit(status.getAsInt());
    } else {
      arm();
      machine.armTimer();
    }
  }

  private void arm() {
    long next = supervisor.nextWakeUp();
    if (next != armedFor) {
      armedFor = next;
      if (next == Kernel.NEVER) {
        context.cancelTimer(TIMER);
      } else {
        context.setTimer(TIMER, Duration.ofNanos(next - uptime()));
      }
    }
  }

  private void printed(String line) {
    host.state.printed(line);
    context.printed(line);
  }

  @Override
  public void spins(GuestThread thread) {
    context.notice(
        "has a thread of "
            + thread.process.name()
            + " that polls without waiting. Each of its polls was made to take 1 ms");
  }

  @Override
  public void crashed(GuestProcess process, int signal) {
    String what = process.name() + " died of " + Signal.name(signal);
    if (host.program.has(Program.Option.TOLERATE_UNCAUGHT_EXCEPTIONS)) {
      context.notice("had a process crash: " + what);
    } else {
      err.flushLine();
      context.fail(
          new Failure(Verdict.VIOLATED, NO_CRASH, "on " + host.id + ", " + what, what, null));
      throw new Halt();
    }
  }
}
