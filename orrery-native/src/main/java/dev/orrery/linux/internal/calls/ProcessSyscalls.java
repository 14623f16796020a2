package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;

import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.GuestThread;
import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.process.Signal;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.linux.internal.ptrace.Tracee;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starting, ending and awaiting threads and processes. Every real process is Orrery's own child,
 * whoever its parent is said to be.
 */
final class ProcessSyscalls {
  private static final long CLONE_VM = 0x100;
  private static final long CLONE_FS = 0x200;
  private static final long CLONE_FILES = 0x400;
  private static final long CLONE_SIGHAND = 0x800;
  private static final long CLONE_PIDFD = 0x1000;
  private static final long CLONE_VFORK = 0x4000;
  private static final long CLONE_PARENT = 0x8000;
  private static final long CLONE_THREAD = 0x1_0000;
  private static final long CLONE_SETTLS = 0x8_0000;
  private static final long CLONE_PARENT_SETTID = 0x10_0000;
  private static final long CLONE_CHILD_CLEARTID = 0x20_0000;
  private static final long CLONE_CHILD_SETTID = 0x100_0000;
  private static final long NAMESPACES = 0x7e02_0000;
  private static final long OF_THREADS =
      CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;

  /** A program that forks without end must not take the machine with it. */
  private static final int MOST_THREADS = 2_000;

  private static final int WNOHANG = 1;
  private static final int WNOWAIT = 0x100_0000;
  private static final int P_ALL = 0;
  private static final int P_PID = 1;
  private static final int P_PGID = 2;

  private ProcessSyscalls() {}

  static void register(CallTable table) {
    table.handler("fork", c -> cloned(c, 0, 0));
    table.handler("vfork", c -> cloned(c, CLONE_VM | CLONE_VFORK, 0));
    table.handler("clone", c -> cloned(c, c.arg(0), c.arg(1)));
    table.handler(
        "execve",
        c ->
            ProgramLoader.exec(
                c, c.path(0), c.memory().readStrings(c.arg(1)), c.memory().readStrings(c.arg(2))));
    table.command("exit", c -> c.host().processes.exitThread(c.thread(), exitStatus(c)));
    table.command("exit_group", c -> c.host().processes.end(c.process(), exitStatus(c)));
    table.handler("wait4", ProcessSyscalls::wait4);
    table.handler("waitid", ProcessSyscalls::waitId);
    table.fail(Errno.ENOSYS, "clone3");
  }

  /** Whether a process is meant by an id that may be that of a group, as in kill(2) and wait(2). */
  static boolean isNamed(GuestProcess process, int id, GuestProcess caller) {
    return id > 0 ? process.pid == id : id == -1 || process.group == (id == 0 ? caller.group : -id);
  }

  private static int exitStatus(Call c) {
    return (c.intArg(0) & 0xff) << Byte.SIZE;
  }

  private static Reply cloned(Call c, long flags, long stack) throws ErrnoException {
    require((flags & NAMESPACES) == 0, Errno.EPERM);
    require((flags & CLONE_PIDFD) == 0, Errno.EINVAL);
    require(c.host().processes.threads().size() < MOST_THREADS, Errno.EAGAIN);
    GuestThread child =
        (flags & CLONE_THREAD) != 0 ? startThread(c, flags, stack) : startProcess(c, flags, stack);
    c.memory().writeInt((flags & CLONE_PARENT_SETTID) != 0 ? c.arg(2) : 0, child.tid);
    child.tracee.memory().writeInt((flags & CLONE_CHILD_SETTID) != 0 ? c.arg(3) : 0, child.tid);
    child.clearAddress = (flags & CLONE_CHILD_CLEARTID) != 0 ? c.arg(3) : 0;
    if ((flags & CLONE_VFORK) == 0) {
      return Reply.of(child.tid);
    }
    child.process.vforked = true;
    return Wait.until(
            "a child to run its program", () -> !child.process.vforked, () -> Reply.of(child.tid))
        .uninterruptible();
  }

  private static GuestThread startThread(Call c, long flags, long stack) {
    if ((flags & OF_THREADS) != OF_THREADS) {
      throw new UnsupportedException("a thread with descriptors or a directory of its own");
    }
    return c.host()
        .processes
        .addThread(
            c.process(),
            c.thread().tracee.cloned(OF_THREADS | (flags & CLONE_SETTLS), stack, c.arg(4)));
  }

  private static GuestThread startProcess(Call c, long flags, long stack) {
    if ((flags & (CLONE_FILES | CLONE_FS | CLONE_SIGHAND)) != 0) {
      throw new UnsupportedException(
          "a process that shares its parent's descriptors, directory or handlers");
    }
    Tracee real =
        c.thread()
            .tracee
            .cloned(
                CLONE_PARENT | Signal.SIGCHLD | (flags & (CLONE_VM | CLONE_SETTLS)),
                stack,
                c.arg(4));
    return c.host()
        .processes
        .addProcess(
            c.process().os.fork(),
            real,
            (flags & CLONE_PARENT) != 0 ? c.process().parent : c.process());
  }

  /** What a call does with a child that has ended, or with none if it does not wait. */
  private interface Report {
    long of(@Nullable GuestProcess child) throws ErrnoException;
  }

  private static Reply wait4(Call c) throws ErrnoException {
    return awaitChild(
        c,
        c.intArg(0),
        c.intArg(2),
        child -> {
          if (child == null) {
            return 0;
          }
          c.memory().writeInt(c.arg(1), child.status.orElseThrow());
          ClockSyscalls.clearUsage(c, c.arg(3));
          return child.pid;
        });
  }

  private static Reply waitId(Call c) throws ErrnoException {
    int id =
        switch (c.intArg(0)) {
          case P_ALL -> -1;
          case P_PID -> c.intArg(1);
          case P_PGID -> -c.intArg(1);
          default -> throw new ErrnoException(Errno.EINVAL);
        };
    return awaitChild(
        c,
        id,
        c.intArg(3),
        child -> {
          if (c.arg(2) != 0) {
            c.memory()
                .write(
                    c.arg(2),
                    (child == null
                            ? new Signal(0, 0, 0, 0)
                            : Signal.ofChild(child.pid, child.status.orElseThrow()))
                        .toStruct());
          }
          ClockSyscalls.clearUsage(c, c.arg(4));
          return 0;
        });
  }

  private static Reply awaitChild(Call c, int id, int options, Report report)
      throws ErrnoException {
    GuestProcess self = c.process();
    Supplier<List<GuestProcess>> children =
        () ->
            c.host().processes.all().stream()
                .filter(other -> self.equals(other.parent) && isNamed(other, id, self))
                .toList();
    require(!children.get().isEmpty(), Errno.ECHILD);
    GuestProcess ended =
        children.get().stream().filter(child -> !child.isAlive()).findFirst().orElse(null);
    if (ended == null && (options & WNOHANG) == 0) {
      BooleanSupplier over =
          () ->
              children.get().isEmpty() || !children.get().stream().allMatch(GuestProcess::isAlive);
      return Wait.until("a child to end", over, () -> awaitChild(c, id, options, report))
          .restartable();
    }
    if (ended != null && (options & WNOWAIT) == 0) {
      c.host().processes.reap(ended);
    }
    return Reply.of(report.of(ended));
  }
}
