package dev.orrery.linux.internal;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import dev.orrery.linux.internal.calls.Call;
import dev.orrery.linux.internal.calls.CallTable;
import dev.orrery.linux.internal.calls.ClockSyscalls;
import dev.orrery.linux.internal.calls.SyscallContext;
import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.GuestThread;
import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.process.Signal;
import dev.orrery.linux.internal.process.SignalActions;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.linux.internal.ptrace.Linux;
import dev.orrery.linux.internal.ptrace.Registers;
import dev.orrery.linux.internal.ptrace.Stop;
import dev.orrery.linux.internal.ptrace.Syscalls;
import dev.orrery.linux.internal.ptrace.TracingException;
import dev.orrery.os.internal.Errno;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Moves one thread on: through the handling of its system call, or through its own code to its
 * next.
 */
final class ThreadRunner {
  /** Is told what a test may want to know. */
  interface Listener {
    /** A process dies of a fault of its own, or aborts. */
    default void crashed(GuestProcess process, int signal) {}

    /** A thread polls without ever waiting. */
    default void spins(GuestThread thread) {}
  }

  private static final long CALL_NANOS = 1_000;

  /** What giving way costs, so that a loop that waits for a time gets there in few calls. */
  private static final long YIELD_NANOS = 20_000;

  private static final long MMAP = Syscalls.number("mmap");
  private static final long SHMAT = Syscalls.number("shmat");

  private final SyscallContext host;
  private final Listener listener;
  private final Spinning spinning;

  ThreadRunner(SyscallContext host, Listener listener) {
    this.host = host;
    this.listener = listener;
    this.spinning = new Spinning(host.clock, listener::spins);
  }

  boolean canMove(GuestThread thread) {
    if (thread.hasEnded() || thread.process.stopped) {
      return false;
    }
    return !(thread.next instanceof Wait wait)
        || isOver(wait)
        || (wait.onSignal() != null && thread.deliverable(wait.mask()) != 0);
  }

  /** Moves a thread that can move, and says whether it wants to go on. */
  boolean move(GuestThread thread) {
    thread.moves++;
    switch (thread.next) {
      case Wait wait when isOver(wait) -> set(thread, Reply.of(wait.then()));
      case Wait wait -> interrupt(thread, wait);
      case Reply.Next.HANDLE -> handle(thread);
      case Reply.Next.YIELD -> {
        host.clock.advance(YIELD_NANOS);
        set(thread, Reply.ZERO);
        return false;
      }
      default -> {
        finishCall(thread, thread.next);
        return run(
            thread,
            thread.tracee.hasSignal() ? null : takeSignal(thread, OptionalLong.empty()),
            OptionalLong.empty());
      }
    }
    return true;
  }

  private boolean isOver(Wait wait) {
    return wait.condition().getAsBoolean() || host.clock.hasPassed(wait.deadline());
  }

  private void handle(GuestThread thread) {
    host.clock.advance(CALL_NANOS);
    thread.microsUsed++;
    Reply reply = CallTable.handle(new Call(host, thread, thread.tracee.registers()));
    set(thread, reply);
    if (reply instanceof Wait wait && !isOver(wait)) {
      thread.fruitlessCalls = 0;
    }
    if (reply.equals(Reply.Next.RESUME)
        && !thread.hasEnded()
        && thread.tracee.registers().call() >= 0) {
      // The real kernel is to make the call, which it would not after anything was injected.
      run(thread, null, OptionalLong.empty());
    }
  }

  private void interrupt(GuestThread thread, Wait wait) {
    Signal signal = takeSignal(thread, wait.mask());
    if (signal != null) {
      Reply reply = Reply.of(requireNonNull(wait.onSignal()));
      boolean fails =
          reply.equals(Reply.Next.RESTART) && !thread.process.actions.restarts(signal.number());
      finishCall(thread, fails ? Reply.of(Errno.EINTR) : reply);
      run(thread, signal, wait.mask());
    }
  }

  private void finishCall(GuestThread thread, Reply reply) {
    Registers registers = thread.tracee.registers();
    long call = registers.call();
    if (reply instanceof Reply.Value(long result)) {
      boolean isAddress = (call == MMAP || call == SHMAT) && !Linux.isError(result);
      host.mix(
          Mix.of(
              host.clock.now() + (call << 48),
              ((long) thread.tid << 40) + (isAddress ? 0 : result)));
      thread.tracee.setRegisters(registers.returning(result));
      spinning.returned(thread, call, result);
    } else if (reply.equals(Reply.Next.RESTART)) {
      thread.tracee.setRegisters(registers.restarting());
    }
    set(thread, Reply.Next.RESUME);
  }

  /** Takes waiting signals up to the first that has a handler, and returns that. */
  private @Nullable Signal takeSignal(GuestThread thread, OptionalLong mask) {
    GuestProcess process = thread.process;
    while (process.isAlive() && thread.deliverable(mask) != 0) {
      Signal signal = requireNonNull(thread.takeSignal(thread.deliverable(mask)));
      host.mix(signal.number());
      switch (process.actions.effectOf(signal.number())) {
        case HANDLE -> {
          return signal;
        }
        case IGNORE -> {}
        case STOP -> process.stopped = true;
        case KILL ->
            die(process, signal.number(), signal.sender() == process.pid && signal.isOfACrash());
      }
    }
    return null;
  }

  /**
   * Runs a thread's own code, from a handler if it has a signal to take, and says whether it wants
   * to go on.
   */
  private boolean run(GuestThread thread, @Nullable Signal signal, OptionalLong mask) {
    if (signal != null) {
      thread.process.actions.handled(signal.number());
      thread.tracee.takeSignal(signal.number(), signal.toStruct(), mask);
    }
    while (!thread.hasEnded()) {
      Stop stop = thread.resume();

      host.clock.reportReads();
      if (stop instanceof Stop.Fault(int fault)
          && thread.process.actions.effectOf(fault) == SignalActions.Effect.HANDLE) {
        thread.process.actions.handled(fault);
        thread.tracee.takeFault(fault);
        host.clock.advance(CALL_NANOS);
        return true;
      } else if (!(stop instanceof Stop.Call
          && ClockSyscalls.isReading(thread.tracee.registers().call()))) {
        stopped(thread, stop);
        return true;
      }
      Registers registers = thread.tracee.registers();
      thread.tracee.setRegisters(
          registers.returning(
              ((Reply.Value) CallTable.handle(new Call(host, thread, registers))).value()));
      if (host.clock.isReadInALoop()) {
        spinning.foundNothing(thread);
        break;
      }
    }
    return false;
  }

  private void stopped(GuestThread thread, Stop stop) {
    switch (stop) {
      case Stop.Call() -> set(thread, Reply.Next.HANDLE);
      case Stop.Emulated() -> {}

      case Stop.Fault(int signal) -> die(thread.process, signal, true);
      case Stop.Killed(int signal) when signal != Signal.SIGKILL ->
          die(thread.process, signal, true);
      case Stop.Killed _ ->
          throw new TracingException(
              thread.process
                  + " was killed from outside the simulation, perhaps for want of memory");
      case Stop.Spun() ->
          throw new TracingException(
              thread.process
                  + " has computed for "
                  + Text.count((long) Watchdog.limitSeconds(), "second")
                  + " without a system call. Native threads switch only at calls,"
                  + " so one that spins on memory is never relieved. If the work is real, raise -D"
                  + Watchdog.LIMIT_PROPERTY);
    }
  }

  private void die(GuestProcess process, int signal, boolean crashed) {
    if (crashed) {
      listener.crashed(process, signal);
    }
    host.mappedFiles.findStores();
    host.processes.end(process, signal);
  }

  private static void set(GuestThread thread, Reply next) {
    if (!thread.hasEnded()) {
      thread.next = next;
    }
  }
}
