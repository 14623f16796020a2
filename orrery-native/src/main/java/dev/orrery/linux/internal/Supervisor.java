package dev.orrery.linux.internal;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.Sidecar;
import dev.orrery.linux.internal.calls.Call;
import dev.orrery.linux.internal.calls.ProgramLoader;
import dev.orrery.linux.internal.calls.SyscallContext;
import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.GuestThread;
import dev.orrery.linux.internal.process.IntervalTimer;
import dev.orrery.linux.internal.process.Signal;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.linux.internal.ptrace.TracingException;
import dev.orrery.os.internal.Console;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.ExternalFile;
import dev.orrery.os.internal.Kernel;
import dev.orrery.os.internal.OsProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Runs the processes of one life of a native host, one thread at a time, from the start of the
 * first until the last has ended.
 */
final class Supervisor implements AutoCloseable {
  /** How far the programs' clock may run ahead of the world's before a step ends. */
  private static final long SLICE_NANOS = 500_000;

  /** After so many moves a thread gives way in any case. */
  private static final int MOVES_IN_A_TURN = 800;

  private static final int KILLED_STATUS = 128;

  final SyscallContext host;

  private final ThreadChooser chooser;
  private final ThreadRunner runner;
  private final List<GuestThread> runnable = new ArrayList<>();
  private @Nullable GuestProcess first;
  private @Nullable GuestThread previous;

  /** What is left of the turn of {@link #previous}, which can span steps. */
  private int movesLeft;

  private long turns;
  private final IntervalTimer killer =
      new IntervalTimer(false, () -> true, _ -> signalAll(Signal.SIGKILL));
  private boolean terminating;
  private @Nullable Sidecar sidecar;

  Supervisor(
      SyscallContext.Setting setting, ThreadChooser chooser, ThreadRunner.Listener listener) {
    this.host = new SyscallContext(setting);
    this.chooser = chooser;
    this.runner = new ThreadRunner(host, listener);
  }

  /** Tells a sidecar of each system call from now on. */
  void accompany(Sidecar beside) {
    sidecar = beside;
    terminating = beside.endsWithCommand();
  }

  /** Starts the first process. It runs from the next slice on. */
  void start(CommandLine command, Console out, Console err, @Nullable ExternalFile in) {
    OsProcess os = host.setting.kernel().spawn(3, out, err, host.mappedFiles);
    try {
      if (in != null) {
        os.table().close(0);
        os.table().open(in);
      }
      GuestThread thread = host.processes.addProcess(os, host.tracer.launch(), null);
      first = thread.process;
      first.directory = command.directory();
      previous = thread;
      ProgramLoader.exec(
          new Call(host, thread, thread.tracee.registers()),
          command.program(),
          command.words(),
          command.environment());
    } catch (ErrnoException e) {
      throw new TracingException(
          "cannot run "
              + command.program()
              + ": "
              + e.getMessage()
              + (e.errno() == Errno.ENOENT
                  ? ". If it names an interpreter outside the system's folders, add that with"
                      + " Program.mounting"
                  : ""));
    }
  }

  /** Runs threads until all wait, or the slice is used up. */
  void runSlice() {
    long end = host.clock.now() - host.clock.lead() + SLICE_NANOS;
    while (host.clock.now() < end && exitStatus().isEmpty()) {
      GuestThread thread = requireNonNull(previous);
      if (movesLeft > 0 && runner.canMove(thread)) {
        movesLeft =
            runner.move(thread) && !(runner.canMove(thread) && chooser.preempts(thread))
                ? movesLeft - 1
                : 0;
        if (sidecar != null) {
          sidecar.afterCall();
        }
      } else if (!beginTurn(thread)) {
        break;
      }
    }
    host.mappedFiles.findStores();
    host.setting.kernel().writeBackMappings();
  }

  /**
   * When a thread next has something to do, on the host's monotonic clock, or {@link Kernel#NEVER}.
   */
  long nextWakeUp() {
    long next = Kernel.NEVER;
    for (GuestThread thread : host.processes.threads()) {
      if (runner.canMove(thread)) {
        return host.clock.now();
      } else if (thread.next instanceof Wait wait && !thread.process.stopped) {
        next = Math.min(next, host.clock.monotonic(wait.deadline()));
      }
    }
    for (IntervalTimer timer : timers()) {
      next = Math.min(next, host.clock.monotonic(timer.wakeUp()));
    }
    return next;
  }

  boolean awaitsWallClock() {
    return timers().stream().anyMatch(timer -> timer.due().onWallClock())
        || host.processes.threads().stream()
            .anyMatch(thread -> thread.next instanceof Wait wait && wait.deadline().onWallClock());
  }

  /**
   * Sends SIGTERM to the first process, or if that has left others behind to them. SIGKILL follows
   * if they take too long.
   */
  void terminate() {
    GuestProcess main = requireNonNull(first);
    terminating = main.isAlive();
    if (terminating) {
      host.processes.send(main, null, Signal.fromKernel(Signal.SIGTERM));
    } else {
      signalAll(Signal.SIGTERM);
    }
    killer.set(host.clock.after(Participant.GRACE_NANOS), 0);
  }

  /**
   * The status of the first process, as a shell gives it, once the host has ended. Other processes
   * outlive the first only if it exits with 0 of its own accord, as one does that starts a daemon.
   */
  OptionalInt exitStatus() {
    OptionalInt status = requireNonNull(first).status;
    if (status.isEmpty()
        || (status.getAsInt() == 0 && !terminating && !host.processes.threads().isEmpty())) {
      return OptionalInt.empty();
    }
    int signal = status.getAsInt() & 0x7f;
    return OptionalInt.of(signal == 0 ? status.getAsInt() >> Byte.SIZE : KILLED_STATUS + signal);
  }

  /** The process that has run last. */
  GuestProcess current() {
    return requireNonNull(previous).process;
  }

  /** Has the kernel close all that the processes have open. */
  void closeDescriptors() {
    host.mappedFiles.close();
    host.processes.closeDescriptors();
  }

  @Override
  public void close() {
    host.close();
  }

  private void signalAll(int signal) {
    host.mappedFiles.findStores();
    List.copyOf(host.processes.all())
        .forEach(process -> host.processes.send(process, null, Signal.fromKernel(signal)));
  }

  private boolean beginTurn(GuestThread last) {
    timers().forEach(timer -> timer.expireIfDue(host.clock));
    runnable.clear();
    for (GuestThread thread : host.processes.threads()) {
      if (!thread.equals(last) && runner.canMove(thread)) {
        runnable.add(thread);
      }
    }
    if (runnable.isEmpty() && !runner.canMove(last)) {
      movesLeft = 0;
      return false;
    }
    GuestThread next =
        runnable.isEmpty()
            ? last
            : runnable.size() == 1 ? runnable.getFirst() : chooser.next(last, runnable);
    next.lastTurn = ++turns;
    previous = next;
    movesLeft = MOVES_IN_A_TURN;
    host.clock.resetReads();
    return true;
  }

  private List<IntervalTimer> timers() {
    List<IntervalTimer> all = new ArrayList<>(host.timerFiles);
    all.add(killer);
    host.processes.all().forEach(process -> all.addAll(process.timers.values()));
    return all;
  }
}
