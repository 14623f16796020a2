package dev.orrery.linux.internal.process;

import dev.orrery.linux.internal.files.FileLocks;
import dev.orrery.linux.internal.ptrace.Tracee;
import dev.orrery.linux.internal.ptrace.Tracer;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.OsProcess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The processes of one life of a host: how they begin, get signals and end. */
public final class ProcessTable {
  public final Futexes futexes = new Futexes();
  public final FileLocks locks = new FileLocks();

  private final Tracer tracer;

  /** Those that are alive or have not been waited for, oldest first. */
  private final List<GuestProcess> processes = new ArrayList<>();

  private final List<GuestThread> threads = new ArrayList<>();
  private int nextId;

  public ProcessTable(Tracer tracer, int firstId) {
    this.tracer = tracer;
    this.nextId = firstId;
  }

  /** The id that the next thread or process gets. */
  public int nextId() {
    return nextId;
  }

  public List<GuestProcess> all() {
    return Collections.unmodifiableList(processes);
  }

  /** The threads that have not ended, oldest first. */
  public List<GuestThread> threads() {
    return threads;
  }

  public Optional<GuestProcess> find(int pid) {
    return processes.stream().filter(process -> process.pid == pid).findAny();
  }

  /** Adds a process, and returns its one thread. */
  public GuestThread addProcess(OsProcess os, Tracee tracee, @Nullable GuestProcess parent) {
    GuestProcess process = new GuestProcess(nextId, os, tracee);
    if (parent != null) {
      process.inheritFrom(parent);
    }
    processes.add(process);
    return addThread(process, tracee);
  }

  public GuestThread addThread(GuestProcess process, Tracee tracee) {
    return register(new GuestThread(process, tracee, nextId++, process.name()));
  }

  /**
   * Ends all threads of a process, and returns a new one on its first real thread, which is about
   * to run another program.
   */
  public GuestThread replaceThreads(GuestProcess process) {
    List.copyOf(process.threads).forEach(this::retire);
    return register(new GuestThread(process, process.leader, process.pid, process.name()));
  }

  /** Ends one thread, and its process if it is the last. */
  public void exitThread(GuestThread thread, int status) throws ErrnoException {
    if (thread.process.threads.size() == 1) {
      end(thread.process, status);
      return;
    }
    retire(thread);
    thread.process.leader.memory().writeInt(thread.clearAddress, 0);
    futexes.wake(thread.process, thread.clearAddress, Futexes.ANY, false, 1);
  }

  /** Ends a process, with a status as wait(2) tells it. */
  public void end(GuestProcess process, int status) {
    process.status = OptionalInt.of(status);
    process.vforked = false;
    process.timers.clear();
    process.segments.clear();
    process.threads.forEach(thread -> thread.next = Reply.Next.ENDED);
    threads.removeAll(process.threads);
    process.threads.clear();
    tracer.kill(process.leader);
    locks.releaseAll(process.pid);
    process.os.exit();
    orphanChildrenOf(process);
    GuestProcess parent = process.parent;
    if (parent == null || !parent.actions.keepsZombies()) {
      processes.remove(process);
    }
    if (parent != null) {
      send(parent, null, Signal.ofChild(process.pid, status));
    }
  }

  /**
   * Has the kernel close what is still open, which includes that of a process whose end a crash has
   * cut short.
   */
  public void closeDescriptors() {
    processes.forEach(process -> process.os.exit());
  }

  /** Forgets a process that has been waited for. */
  public void reap(GuestProcess process) {
    processes.remove(process);
  }

  /** Sends a signal to a process, or to one of its threads. */
  public void send(GuestProcess process, @Nullable GuestThread thread, Signal signal) {
    if (!process.isAlive()) {
      return;
    }
    int number = signal.number();
    if (number == Signal.SIGKILL) {
      end(process, number);
    } else if (number == Signal.SIGSTOP) {
      process.stopped = true;
    } else {
      process.stopped &= number != Signal.SIGCONT;
      if (isKept(process, thread, number)) {
        (thread == null ? process.pending : thread.pending).add(signal);
      }
    }
  }

  /** A timer that sends a signal, of which at most one is pending at a time. */
  public IntervalTimer timer(
      boolean onWallClock, GuestProcess process, @Nullable GuestThread thread, Signal signal) {
    BooleanSupplier isNoticed = () -> wouldNotice(process, thread, signal);
    return new IntervalTimer(
        onWallClock,
        isNoticed,
        _ -> {
          if (isNoticed.getAsBoolean()) {
            send(process, thread, signal);
          }
        });
  }

  private static boolean wouldNotice(
      GuestProcess process, @Nullable GuestThread thread, Signal signal) {
    int number = signal.number();
    if (!process.isAlive() || (thread != null && thread.hasEnded())) {
      return false;
    } else if (number == Signal.SIGSTOP) {
      return !process.stopped;
    }
    return (number == Signal.SIGCONT && process.stopped)
        || (isKept(process, thread, number)
            && !(thread == null ? process.pending : thread.pending).holds(signal));
  }

  /** One that is blocked waits even if it is ignored, since a signalfd may read it. */
  private static boolean isKept(GuestProcess process, @Nullable GuestThread thread, int number) {
    GuestThread receiver = thread == null ? process.threads.getFirst() : thread;
    return process.actions.effectOf(number) != SignalActions.Effect.IGNORE
        || (receiver.mask() & Signal.bit(number)) != 0;
  }

  private void orphanChildrenOf(GuestProcess process) {
    for (GuestProcess child : List.copyOf(processes)) {
      if (process.equals(child.parent)) {
        child.parent = null;
        if (!child.isAlive()) {
          processes.remove(child);
        } else if (child.parentDeathSignal != 0) {
          send(child, null, Signal.fromKernel(child.parentDeathSignal));
        }
      }
    }
  }

  private GuestThread register(GuestThread thread) {
    thread.process.threads.add(thread);
    threads.add(thread);
    return thread;
  }

  private void retire(GuestThread thread) {
    thread.next = Reply.Next.ENDED;
    thread.process.threads.remove(thread);
    threads.remove(thread);
    if (!thread.tracee.equals(thread.process.leader)) {
      thread.tracee.exit();
    }
  }
}
