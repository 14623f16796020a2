package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.linux.internal.files.FileStatus;
import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.process.Signal;
import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.os.internal.DescriptorTable;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The calls by which a program asks about itself and its machine, and sets what changes nothing
 * here.
 */
final class MachineSyscalls {
  private static final int UTS_FIELD = 65;
  private static final int RLIMIT_STACK = 3;
  private static final int RLIMIT_NOFILE = 7;
  private static final int LIMIT_BYTES = 16;
  private static final int PR_SET_PDEATHSIG = 1;
  private static final int PR_SET_DUMPABLE = 4;
  private static final int PR_SET_NAME = 15;
  private static final int PR_GET_NAME = 16;
  private static final int PR_SET_TIMERSLACK = 29;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int PR_SET_THP_DISABLE = 41;
  private static final int NAME_BYTES = 16;

  /** ARCH_SET_GS to ARCH_GET_GS. The other requests could turn off the trapping of cpuid. */
  private static final int FIRST_SEGMENT_REQUEST = 0x1001;

  private static final int LAST_SEGMENT_REQUEST = 0x1004;

  /** What getpriority(2) returns for a nice value of 0. */
  private static final int USUAL_PRIORITY = 20;

  private MachineSyscalls() {}

  static void register(CallTable table) {
    registerIds(table);
    table.command("uname", MachineSyscalls::uname);
    table.command("sysinfo", MachineSyscalls::describeMemory);
    table.query("getrandom", MachineSyscalls::random);
    table.query("sched_getaffinity", MachineSyscalls::processors);
    table.command(
        "getcpu",
        c -> {
          c.memory().writeInt(c.arg(0), 0);
          c.memory().writeInt(c.arg(1), 0);
        });
    table.command("getrlimit", c -> limit(c, c.intArg(0), 0, c.arg(1)));
    table.command("setrlimit", c -> limit(c, c.intArg(0), c.arg(1), 0));
    table.command("prlimit64", c -> limit(c, c.intArg(1), c.arg(2), c.arg(3)));
    table.command("prctl", MachineSyscalls::control);
    table.handler(
        "arch_prctl",
        c ->
            c.intArg(0) >= FIRST_SEGMENT_REQUEST && c.intArg(0) <= LAST_SEGMENT_REQUEST
                ? Reply.Next.RESUME
                : Reply.of(Errno.EINVAL));
    table.query("getpriority", _ -> USUAL_PRIORITY);
    table.command("sched_getparam", c -> c.memory().writeInt(c.arg(1), 0));
    table.ignore(
        "setpriority sched_setaffinity sched_setparam sched_setscheduler sched_getscheduler"
            + " sched_get_priority_max sched_get_priority_min ioprio_set ioprio_get");
    table.fail(
        Errno.ENOSYS,
        "rseq capget sched_getattr sched_setattr perf_event_open landlock_create_ruleset");
  }

  private static void registerIds(CallTable table) {
    table.query("getpid", c -> c.process().pid);
    table.query("gettid", c -> c.thread().tid);
    table.query("getppid", c -> c.process().parentPid());
    table.query(
        "set_tid_address",
        c -> {
          c.thread().clearAddress = c.arg(0);
          return c.thread().tid;
        });
    table.query("getpgrp", c -> c.process().group);
    table.query("getpgid", c -> named(c).group);
    table.query("getsid", c -> named(c).session);
    table.command("setpgid", c -> named(c).group = c.intArg(1) == 0 ? named(c).pid : c.intArg(1));
    table.query(
        "setsid",
        c -> {
          require(c.process().group != c.process().pid, Errno.EPERM);
          c.process().group = c.process().pid;
          c.process().session = c.process().pid;
          return c.process().pid;
        });
    table.query("getuid geteuid getgid getegid", _ -> FileStatus.USER);
    table.command(
        "getresuid getresgid",
        c -> {
          for (int i = 0; i < 3; i++) {
            c.memory().writeInt(c.arg(i), FileStatus.USER);
          }
        });
    table.command("setuid setgid", c -> keepUser(c, 1));
    table.command("setreuid setregid", c -> keepUser(c, 2));
    table.command("setresuid setresgid", c -> keepUser(c, 3));
    table.query("setfsuid setfsgid", _ -> FileStatus.USER);
    table.ignore("getgroups");
    table.fail(Errno.EPERM, "setgroups");
  }

  private static GuestProcess named(Call c) throws ErrnoException {
    return c.intArg(0) == 0
        ? c.process()
        : c.host().processes.find(c.intArg(0)).orElseThrow(() -> new ErrnoException(Errno.ESRCH));
  }

  private static void keepUser(Call c, int ids) throws ErrnoException {
    require(
        IntStream.range(0, ids).map(c::intArg).allMatch(id -> id == -1 || id == FileStatus.USER),
        Errno.EPERM);
  }

  private static void uname(Call c) throws ErrnoException {
    List<String> fields =
        List.of("Linux", c.host().setting.name(), "6.1.0", "#1 SMP", "x86_64", "(none)");
    ByteBuffer struct = ProcessMemory.struct(fields.size() * UTS_FIELD);
    fields.forEach(
        field -> struct.put(Arrays.copyOf(field.getBytes(UTF_8), UTS_FIELD - 1)).put((byte) 0));
    c.memory().write(c.arg(0), struct);
  }

  private static void describeMemory(Call c) throws ErrnoException {
    long memory = c.host().setting.machine().memory();
    // The uptime, three loads, total and free memory, four other kinds, the processes, high memory
    // and the unit.
    c.memory()
        .writeLongs(
            c.arg(0),
            c.clock().now() / Call.SECOND,
            0,
            0,
            0,
            memory,
            memory / 2,
            0,
            0,
            0,
            0,
            1,
            0,
            0,
            1);
  }

  private static long random(Call c) throws ErrnoException {
    int count = Math.clamp(c.arg(1), 0, SyscallContext.LARGEST_TRANSFER);
    c.memory().write(c.arg(0), c.host().randomBytes(count));
    return count;
  }

  private static long processors(Call c) throws ErrnoException {
    BitSet all = new BitSet();
    all.set(0, c.host().setting.machine().processors());
    byte[] mask =
        Arrays.copyOf(all.toByteArray(), Math.ceilDiv(all.length(), Long.SIZE) * Long.BYTES);
    require(c.intArg(1) >= mask.length, Errno.EINVAL);
    c.memory().write(c.arg(2), mask);
    return mask.length;
  }

  private static void limit(Call c, int resource, long wanted, long old) throws ErrnoException {
    long usual =
        resource == RLIMIT_STACK ? 8 << 20 : resource == RLIMIT_NOFILE ? DescriptorTable.LIMIT : -1;
    byte[] before =
        c.process()
            .limits
            .getOrDefault(
                resource,
                ProcessMemory.bytesOf(
                    ProcessMemory.struct(LIMIT_BYTES).putLong(usual).putLong(usual)));
    if (wanted != 0) {
      c.process().limits.put(resource, c.memory().read(wanted, LIMIT_BYTES));
    }
    if (old != 0) {
      c.memory().write(old, before);
    }
  }

  private static void control(Call c) throws ErrnoException {
    switch (c.intArg(0)) {
      case PR_SET_PDEATHSIG -> {
        require(c.arg(1) >= 0 && c.arg(1) <= Signal.HIGHEST, Errno.EINVAL);
        c.process().parentDeathSignal = c.intArg(1);
      }
      case PR_SET_NAME -> c.thread().name = c.memory().readString(c.arg(1));
      case PR_GET_NAME ->
          c.memory()
              .write(
                  c.arg(1),
                  Arrays.copyOf(
                      Arrays.copyOf(c.thread().name.getBytes(UTF_8), NAME_BYTES - 1), NAME_BYTES));
      case PR_SET_DUMPABLE, PR_SET_TIMERSLACK, PR_SET_NO_NEW_PRIVS, PR_SET_THP_DISABLE -> {}
      default -> throw new ErrnoException(Errno.EINVAL);
    }
  }
}
